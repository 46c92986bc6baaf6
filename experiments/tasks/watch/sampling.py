"""Choosing a study's stimuli. Recorded matches are sampled at once, and self-play by a worker."""

from collections import Counter
from collections.abc import Iterable
from random import Random

from django.db import transaction

from experiments.models import Study
from experiments.tasks.watch.models import Stimulus, Stop, WatchStudy
from experiments.tasks.watch.predictions import queue_stops
from experiments.tasks.watch.sources import eligible
from experiments.tasks.watch.stops import STAGES, choose_stops
from games.models import Game
from groundwork.errors import Refused
from groundwork.jobs.models import Chunk, Job
from groundwork.jobs.queue import queue_job

JOB_KIND = "watch_self_play"


def shortages(study: WatchStudy) -> dict[Game, int]:
    """The games that have fewer stimuli than asked, and how many they have."""
    counts = Counter(study.stimuli.values_list("game", flat=True))
    games = study.all_games
    return {game: counts[game.pk] for game in games if counts[game.pk] < study.matches_per_game}


def is_sampling(study: Study) -> bool:
    return study.jobs.filter(kind=JOB_KIND, status=Job.Status.ACTIVE).exists()


def stopped_self_play(study: WatchStudy) -> Job | None:
    """The job that was to play the study's missing matches, if it was cancelled or has failed."""
    if study.source_id or is_sampling(study) or not shortages(study):
        return None
    job = _last_self_play(study)
    return job if job and job.status != Job.Status.DONE else None


def why_no_match(study: WatchStudy, codes: list[str]) -> str:
    games = "; ".join(codes)
    if is_sampling(study):
        return f"Self-play has yet to give a match of: {games}."
    job = stopped_self_play(study)
    if job:
        ending = "failed" if job.status == Job.Status.FAILED else "was cancelled"
        return f"Self-play {ending} before it gave a match of: {games}. Resume it under Stimuli."
    return f"There is no eligible match of: {games}."


def _last_self_play(study: Study) -> Job | None:
    return study.jobs.filter(kind=JOB_KIND).order_by("pk").last()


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
    """Give it the game's next eligible match. It keeps its id, and so its place."""
    study = WatchStudy.objects.get(pk=stimulus.study_id)
    study.lock()
    study.require_unfrozen()
    unchanged = study.stimuli.filter(pk=stimulus.pk, rank=stimulus.rank)
    if not unchanged.exists() or stimulus.pk in being_swapped(study):
        raise Refused(f"{stimulus} has already been swapped.")
    chunk = {"game_id": stimulus.game_id, "instead_of": stimulus.pk, "rank": stimulus.rank}
    _draw(study, [chunk])
    if study.source_id and unchanged.exists():
        raise Refused(f"{study.source} has no other eligible match of {stimulus.game}.")


def being_swapped(study: Study) -> set[int]:
    """The ids of the stimuli for which a worker is looking for another match."""
    jobs = study.jobs.filter(kind=JOB_KIND, status=Job.Status.ACTIVE)
    chunks = Chunk.objects.filter(job__in=jobs, done=False).values_list("arguments", flat=True)
    return {chunk["instead_of"] for chunk in chunks if "instead_of" in chunk}


def swap_found_nothing(study: Study) -> Stimulus | None:
    """The stimulus that the last self-play job was to swap, if it found no other match."""
    job = _last_self_play(study)
    if not job or job.status != Job.Status.DONE:
        return None
    asked = job.chunks.values_list("arguments", flat=True).first() or {}
    if "rank" not in asked:  # the job was no swap
        return None
    return study.stimuli.filter(pk=asked["instead_of"], rank=asked["rank"]).first()


def _draw(study: WatchStudy, chunks: list[dict[str, int]]) -> None:
    if study.source_id:
        for chunk in chunks:
            _fill(study, **chunk)
        queue_stops(study)
    elif chunks:
        if study.status == Study.Status.OPEN:  # a newcomer would freeze it half done
            raise Refused("Close the study while a worker plays new matches for it.")
        arguments = ({"study_id": study.pk, **chunk} for chunk in chunks)
        study.jobs.add(queue_job(JOB_KIND, f"Self-play for {study.slug}", arguments))


def play_matches(*, study_id: int, **chunk: int) -> None:
    if study := Study.objects.filter(pk=study_id).first():  # unless it has been deleted
        while not _fill(study.watchstudy, **chunk):
            pass
        queue_stops(study)


def _fill(
    study: WatchStudy, game_id: int, instead_of: int | None = None, rank: int | None = None
) -> bool:
    """Add a game's missing matches, or swap the stimulus `instead_of` if it still has that `rank`.

    Self-play may take long, so it holds no lock. Return False if the study changed meanwhile.
    """
    game = Game.objects.get(pk=game_id)
    state = _state(study, game_id)
    kept = list(study.stimuli.filter(game=game))
    leaving = [old for old in kept if old.pk == instead_of and rank in (None, old.rank)]
    wanted = len(leaving) if instead_of else study.matches_per_game - len(kept)
    if wanted <= 0 or study.frozen_at or game not in study.all_games:
        return True
    chosen = _first_new(eligible(study, game, after=_last_rank(kept)), kept, wanted)
    with transaction.atomic():
        study.lock()
        if _state(study, game_id) != state:
            return False
        if leaving and chosen:
            _remove(leaving[0])
            chosen[0].pk = instead_of
        for stimulus in chosen:
            _add(stimulus, seed=study.sample_seed)
    return True


def _last_rank(stimuli: list[Stimulus]) -> int:
    """Of the match that was drawn last. A swap keeps a stimulus's id, but gives it new stops."""
    newest = Stop.objects.filter(stimulus__in=stimuli).order_by("pk").last()
    return newest.stimulus.rank if newest else -1


def _state(study: WatchStudy, game_id: int) -> list[object]:
    settings = study.sampled_by, study.matches_per_game, study.frozen_at
    matches = study.stimuli.filter(game=game_id).values_list("pk", "cells")
    return [*settings, study.all_games, list(matches)]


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
    """Stops are copied and not drawn again, since a design file may have given its own."""
    copies = {}
    for stimulus in original.stimuli.all():
        original_id = stimulus.pk
        stimulus.pk = None
        stimulus._state.adding = True
        stimulus.study = clone
        stimulus.save()
        copies[original_id] = stimulus
    Stop.objects.bulk_create(
        Stop(stimulus=copies[stop.stimulus_id], stage=stop.stage, move=stop.move)
        for stop in Stop.objects.filter(stimulus__in=copies).order_by("pk")
    )
    if is_sampling(original) or stopped_self_play(original.watchstudy):
        sample(WatchStudy.objects.get(pk=clone.pk))
