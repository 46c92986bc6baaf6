"""The pages on which a researcher follows people, and excludes or erases them."""
