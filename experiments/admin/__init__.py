from experiments.admin import participants, runs  # noqa: F401  (they register their pages)
