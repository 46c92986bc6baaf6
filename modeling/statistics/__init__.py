"""The paper's analyses, as plain functions of tidy tables. They need no Django and no database."""
