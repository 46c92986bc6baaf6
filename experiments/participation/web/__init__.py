"""The pages and endpoints that a participant's browser uses."""
