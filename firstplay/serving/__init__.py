"""What an HTTP request goes through before it reaches a view."""
