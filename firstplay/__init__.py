"""The Django project: settings, URLs, the server and the `firstplay` command."""
