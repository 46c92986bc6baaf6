from experiments.admin import participants  # noqa: F401  (registers its pages)
