"""Choosing a study's stimuli. Recorded matches are sampled at once, and self-play by a worker."""

from collections import Counter
from collections.abc import Iterable
from random import Random

from django.db import transaction

from experiments.errors import Refused
from experiments.models import Study
from experiments.watch.models import Stimulus, Stop, WatchStudy
from experiments.watch.predictions import queue_stops
from experiments.watch.sources import eligible
from experiments.watch.stops import STAGES, choose_stops
from games.models import Game
from modeling.jobs.queue import queue_job
from modeling.models import Job

JOB_KIND = "watch_self_play"


def shortages(study: WatchStudy) -> dict[Game, int]:
    """The games that have fewer stimuli than asked, and how many they have."""
    counts = Counter(study.stimuli.values_list("game", flat=True))
    games = study.all_games
    return {game: counts[game.pk] for game in games if counts[game.pk] < study.matches_per_game}


def is_sampling(study: Study) -> bool:
    return study.jobs.filter(kind=JOB_KIND, status=Job.Status.ACTIVE).exists()


@transaction.atomic
def sample(study: WatchStudy, *, afresh: bool = False) -> None:
    """Give each game its number of matches. Unless `afresh`, those that it has stay."""
    study.lock()
    study.require_unfrozen()
    games, seen = study.all_games, Counter[Game]()
    for stimulus in study.stimuli.select_related("game"):
        seen[stimulus.game] += 1
        if afresh or stimulus.game not in games or seen[stimulus.game] > study.matches_per_game:
            _remove(stimulus)
    _draw(study, [{"game_id": game.pk} for game in shortages(study) if not game.rules.infinite])


def follow_settings(study: WatchStudy, before: WatchStudy) -> None:
    afresh = study.sampled_by != before.sampled_by
    other_games = {one.game for one in study.stimuli.select_related("game")} != {*study.all_games}
    if not study.frozen_at and (
        afresh or other_games or study.matches_per_game != before.matches_per_game
    ):
        sample(study, afresh=afresh)


@transaction.atomic
def swap(stimulus: Stimulus) -> None:
    """Put the game's next eligible match in its place."""
    study = WatchStudy.objects.get(pk=stimulus.study_id)
    study.lock()
    study.require_unfrozen()
    _draw(study, [{"game_id": stimulus.game_id, "instead_of": stimulus.pk}])
    if study.source_id and study.stimuli.filter(pk=stimulus.pk).exists():
        raise Refused(f"{study.source} has no other eligible match of {stimulus.game}.")


def _draw(study: WatchStudy, chunks: list[dict[str, int]]) -> None:
    if study.source_id:
        for chunk in chunks:
            _fill(study, chunk["game_id"], chunk.get("instead_of"))
        queue_stops(study)
    elif chunks:
        if study.status == Study.Status.OPEN:  # a newcomer would freeze it half done
            raise Refused("Close the study while a worker plays new matches for it.")
        own = ({"study_id": study.pk, **chunk} for chunk in chunks)
        study.jobs.add(queue_job(JOB_KIND, f"Self-play for {study.slug}", own))


def play_matches(*, study_id: int, game_id: int, instead_of: int | None = None) -> None:
    if study := Study.objects.filter(pk=study_id).first():  # unless it has been deleted
        while not _fill(study.watchstudy, game_id, instead_of):
            pass
        queue_stops(study)


def _fill(study: WatchStudy, game_id: int, instead_of: int | None = None) -> bool:
    """Self-play may take long, so it holds no lock. Return False if the study changed meanwhile."""
    game, state = Game.objects.get(pk=game_id), _state(study, game_id)
    kept = list(study.stimuli.filter(game=game))
    leaving = [one for one in kept if one.pk == instead_of]
    wanted = len(leaving) if instead_of else study.matches_per_game - len(kept)
    if wanted <= 0 or study.frozen_at or game not in study.all_games:
        return True
    chosen = _first_new(eligible(study, game, after=kept[-1].rank if kept else -1), kept, wanted)
    with transaction.atomic():
        study.lock()
        if _state(study, game_id) != state:
            return False
        for stimulus in chosen:
            _add(stimulus, seed=study.sample_seed)
        for stimulus in leaving if chosen else []:
            _remove(stimulus)
    return True


def _state(study: WatchStudy, game_id: int) -> list[object]:
    settings = study.sampled_by, study.matches_per_game, study.frozen_at
    return [*settings, study.all_games, list(study.stimuli.filter(game=game_id))]


def _first_new(found: Iterable[Stimulus], kept: list[Stimulus], wanted: int) -> list[Stimulus]:
    """Two matches with the same moves are one stimulus."""
    chosen: list[Stimulus] = []
    for one in found:
        if all(one.cells != other.cells for other in kept + chosen):
            chosen.append(one)
        if len(chosen) == wanted:
            break
    return chosen


def _add(stimulus: Stimulus, *, seed: int) -> None:
    stimulus.save()
    moves = choose_stops(len(stimulus.cells), Random(f"{seed}|{stimulus.game}|{stimulus.cells}"))
    Stop.objects.bulk_create(
        Stop(stimulus=stimulus, stage=stage, move=move)
        for stage, move in zip(STAGES, moves, strict=True)
    )


def _remove(stimulus: Stimulus) -> None:
    """Its watchers go with it. None is a person, or the study would be frozen."""
    stimulus.study.require_unfrozen()
    stimulus.study.participants.filter(trials__viewing__stimulus=stimulus).delete()
    stimulus.delete()


def copy_stimuli(original: Study, clone: Study) -> None:
    """The seed is the same, and so are the stops."""
    design = WatchStudy.objects.get(pk=clone.pk)
    for stimulus in original.stimuli.all():
        stimulus.pk, stimulus.study, stimulus._state.adding = None, clone, True
        _add(stimulus, seed=design.sample_seed)
    if is_sampling(original):
        sample(design)
