"""What all of the researchers' pages share: access, history, forms and downloads."""
