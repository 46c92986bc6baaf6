"""The REST API for researchers, at /api/v1/."""
