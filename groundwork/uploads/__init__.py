"""The one place where files from users are read, however they were saved."""
