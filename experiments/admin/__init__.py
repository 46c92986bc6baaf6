from experiments.admin import participants, runs, studies  # noqa: F401  (they register their pages)
