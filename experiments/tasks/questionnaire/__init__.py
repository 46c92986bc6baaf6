"""Questions of several kinds, on one page."""
