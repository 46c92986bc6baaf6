from analysis.admin import jobs, searches  # noqa: F401  (they register their pages)
