from random import Random

from experiments.models import Participant
from experiments.participation.simulated import simulation_seed
from experiments.tasks.play.models import Match


def rng_at(match: Match, purpose: str = "act") -> Random:
    """The same in every process, for as long as the match stands as it does."""
    study = match.pair.study
    earlier = study.pairs.filter(kind=match.pair.kind, pk__lt=match.pair_id).count()
    is_simulated = match.pair.kind == Participant.Kind.SIMULATED
    seed = simulation_seed(study) if is_simulated else study.seed
    return Random(f"{seed}|{earlier}|{match.number}|{match.version}|{purpose}")
