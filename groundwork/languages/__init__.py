"""The languages that participants read: their catalogues, plurals and numbers."""
