"""A study's tables as files: a folder, or a zip that a worker makes and the database keeps."""
