from random import Random

from experiments.tasks.play.models import Match


def rng_at(match: Match, purpose: str = "act") -> Random:
    """The same in every process, for as long as the match stands as it does."""
    study = match.pair.study
    earlier = study.pairs.filter(kind=match.pair.kind, pk__lt=match.pair_id).count()
    return Random(f"{study.seed}|{earlier}|{match.number}|{match.version}|{purpose}")
