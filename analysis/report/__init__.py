"""From findings to a folder of results, figures and one page. It needs no database."""
