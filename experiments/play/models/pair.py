"""A released migration imports this function from here, and must never be edited."""

from experiments.tasks.play.models.pair import new_pair_name

__all__ = ["new_pair_name"]
