"""Choosing a block's stimuli. A worker does self-play, and samples from a large source."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from random import Random

from django.db import transaction
from django.db.models import QuerySet

from experiments.models import Block, Study
from experiments.researchers.making_way import making_way, remove_spoilt
from experiments.tasks.play.models import Match
from experiments.tasks.watch.design import stops_of
from experiments.tasks.watch.models import Stimulus, Stop
from experiments.tasks.watch.predictions import queue_stops
from experiments.tasks.watch.settings import sampled_by, settings_of
from experiments.tasks.watch.sources import eligible, ranks_by_game, usable_matches
from experiments.tasks.watch.stops import choose_stops
from games.models import Game
from groundwork.errors import Refused
from groundwork.jobs.models import Chunk, Job
from groundwork.jobs.queue import queue_job

JOB_KIND = "watch_self_play"
_FEW_MATCHES = 2000  # which are sampled in a moment, and so while participants wait


def shortages(block: Block) -> dict[Game, int]:
    """The games that have fewer stimuli than asked, and how many they have."""
    counts = Counter(block.stimuli.values_list("game", flat=True))
    wanted = settings_of(block).matches_per_game
    return {game: counts[game.pk] for game in block.all_games if counts[game.pk] < wanted}


def is_sampling(block: Block) -> bool:
    return _self_play_jobs(block).filter(status=Job.Status.ACTIVE).exists()


def stopped_self_play(block: Block) -> Job | None:
    """The job that was to play the block's missing matches, if it was cancelled or has failed."""
    if is_sampling(block) or not shortages(block) or not _needs_a_worker(block):
        return None
    job = _last_self_play(block)
    return job if job and job.status != Job.Status.DONE else None


def could_self_play(block: Block) -> bool:
    """Whether matches are missing that self-play has never tried for, as after an import."""
    return not block.source_id and bool(shortages(block)) and not _last_self_play(block)


def why_no_match(block: Block, codes: list[str]) -> str:
    games = "; ".join(codes)
    if could_self_play(block):
        return f"It has no match of: {games}. Press “Fill with self-play” under Stimuli."
    job = stopped_self_play(block)
    if job:
        ending = "failed" if job.status == Job.Status.FAILED else "was cancelled"
        work = _work_of(block)
        return f"{work} {ending} before it gave a match of: {games}. Resume it under Stimuli."
    return f"There is no eligible match of: {games}."


def _last_self_play(block: Block) -> Job | None:
    return _self_play_jobs(block).order_by("pk").last()


@transaction.atomic
def sample(block: Block, *, afresh: bool = False) -> None:
    """Give each game its number of matches. Unless `afresh`, those that it has stay."""
    _lock(block)
    block.study.require_unfrozen()
    games = set(block.all_games)
    wanted = settings_of(block).matches_per_game
    seen = Counter[Game]()
    leaving = []
    for stimulus in block.stimuli.select_related("game"):
        seen[stimulus.game] += 1
        if afresh or stimulus.game not in games or seen[stimulus.game] > wanted:
            leaving.append(stimulus)
    _remove(block, leaving)
    short = [game for game in shortages(block) if not game.rules.infinite]
    if _needs_a_worker(block):
        _queue_self_play(block, [{"game_id": game.pk} for game in short])
    else:
        _fill_from_source(block, short)


def _needs_a_worker(block: Block) -> bool:
    recorded = Match.objects.filter(pair__study=block.source_id)
    return not block.source_id or recorded[_FEW_MATCHES:].exists()


def _work_of(block: Block) -> str:
    return "Sampling" if block.source_id else "Self-play"


def follow_settings(block: Block, before: Block) -> None:
    afresh = sampled_by(block) != sampled_by(before)
    sampled_games = set(block.stimuli.values_list("game", flat=True))
    other_games = sampled_games != {game.pk for game in block.all_games}
    other_count = settings_of(block).matches_per_game != settings_of(before).matches_per_game
    if not block.study.frozen_at and (afresh or other_games or other_count):
        sample(block, afresh=afresh)


@transaction.atomic
def swap(stimulus: Stimulus) -> None:
    """Give it the game's next eligible match. It keeps its id, and so its place."""
    block = stimulus.block
    _lock(block)
    block.study.require_unfrozen()
    unchanged = block.stimuli.filter(pk=stimulus.pk, rank=stimulus.rank)
    if not unchanged.exists() or stimulus.pk in being_swapped(block):
        raise Refused(f"{stimulus} has already been swapped.")
    chunk = {"game_id": stimulus.game_id, "instead_of": stimulus.pk, "rank": stimulus.rank}
    if not block.source_id:
        _queue_self_play(block, [chunk])
        return
    _fill(block, **chunk)
    if unchanged.exists():
        raise Refused(f"{block.source} has no other eligible match of {stimulus.game}.")
    queue_stops(block.study)


def being_swapped(block: Block) -> set[int]:
    """The ids of the stimuli for which a worker is looking for another match."""
    jobs = _self_play_jobs(block).filter(status=Job.Status.ACTIVE)
    chunks = Chunk.objects.filter(job__in=jobs, done=False).values_list("arguments", flat=True)
    return {chunk["instead_of"] for chunk in chunks if "instead_of" in chunk}


def swap_found_nothing(block: Block) -> Stimulus | None:
    """The stimulus that the last self-play job was to swap, if it found no other match."""
    job = _last_self_play(block)
    if not job or job.status != Job.Status.DONE:
        return None
    asked = job.chunks.values_list("arguments", flat=True).first() or {}
    if "rank" not in asked:  # the job was no swap
        return None
    return block.stimuli.filter(pk=asked["instead_of"], rank=asked["rank"]).first()


def _fill_from_source(block: Block, games: list[Game]) -> None:
    """With the study locked."""
    kept_by_game = defaultdict(list)
    for stimulus in block.stimuli.all():
        kept_by_game[stimulus.game_id].append(stimulus)
    ranks = ranks_by_game(block, usable_matches(block).filter(game__in=games))
    chosen = []
    for game in games:
        kept = kept_by_game[game.pk]
        wanted = settings_of(block).matches_per_game - len(kept)
        found = eligible(block, game, after=_last_rank(kept), ranks=ranks[game.code])
        chosen += _first_new(found, kept, wanted)
    _add(block, chosen)
    queue_stops(block.study)


def _queue_self_play(block: Block, chunks: list[dict[str, int]]) -> None:
    if chunks:
        if block.study.status == Study.Status.OPEN:  # a newcomer would freeze it half done
            verb = "samples" if block.source_id else "plays"
            raise Refused(f"Close the study while a worker {verb} new matches for it.")
        arguments = ({"block_id": block.pk, **chunk} for chunk in chunks)
        title = f"{_work_of(block)} for {block.study.slug}"
        block.study.jobs.add(queue_job(JOB_KIND, title, arguments))


def play_matches(*, block_id: int, **chunk: int) -> None:
    block = Block.objects.filter(pk=block_id).first()
    if block:  # unless it has been deleted
        while not making_way(lambda: _fill(block, **chunk)):
            pass
        queue_stops(block.study)


def _fill(
    block: Block, game_id: int, instead_of: int | None = None, rank: int | None = None
) -> bool:
    """Add a game's missing matches, or swap the stimulus `instead_of` if it still has that `rank`.

    Self-play may take long, so it holds no lock. Return False if the study changed meanwhile.
    """
    game = Game.objects.get(pk=game_id)
    state = _state(block, game_id)
    kept = list(block.stimuli.filter(game=game))
    leaving = [old for old in kept if old.pk == instead_of and rank in (None, old.rank)]
    wanted = len(leaving) if instead_of else settings_of(block).matches_per_game - len(kept)
    if wanted <= 0 or block.study.frozen_at or game not in block.all_games:
        return True
    chosen = _first_new(eligible(block, game, after=_last_rank(kept)), kept, wanted)
    with transaction.atomic():
        _lock(block)
        if _state(block, game_id) != state:
            return False
        if leaving and chosen:
            _remove(block, leaving)
            chosen[0].pk = instead_of
        _add(block, chosen)
    return True


def _last_rank(stimuli: list[Stimulus]) -> int:
    """Of the match that was drawn last. A swap keeps a stimulus's id, but gives it new stops."""
    if not stimuli:
        return -1
    newest = Stop.objects.filter(stimulus__in=stimuli).order_by("pk").last()
    return newest.stimulus.rank if newest else -1


def _state(block: Block, game_id: int) -> list[object]:
    settings = sampled_by(block), settings_of(block).matches_per_game, block.study.frozen_at
    matches = block.stimuli.filter(game=game_id).values_list("pk", "cells")
    return [*settings, block.all_games, list(matches)]


def _first_new(found: Iterable[Stimulus], kept: list[Stimulus], wanted: int) -> list[Stimulus]:
    """Two matches with the same moves are one stimulus."""
    chosen: list[Stimulus] = []
    for stimulus in found:
        if all(stimulus.cells != other.cells for other in kept + chosen):
            chosen.append(stimulus)
        if len(chosen) == wanted:
            break
    return chosen


def _add(block: Block, stimuli: list[Stimulus]) -> None:
    seed = settings_of(block).sample_seed
    stops = []
    for stimulus in Stimulus.objects.bulk_create(stimuli):
        rng = Random(f"{seed}|{stimulus.game}|{stimulus.cells}")
        stops += stops_of(stimulus, choose_stops(len(stimulus.cells), rng))
    Stop.objects.bulk_create(stops)


def _remove(block: Block, stimuli: list[Stimulus]) -> None:
    """Their watchers are deleted too. Those are previews or simulated, as the study is unfrozen."""
    if stimuli:
        block.study.require_unfrozen()
        remove_spoilt(block.study.participants.filter(trials__viewing__stimulus__in=stimuli))
        block.stimuli.filter(pk__in=[stimulus.pk for stimulus in stimuli]).delete()


def _self_play_jobs(block: Block) -> QuerySet[Job]:
    jobs = block.study.jobs.filter(kind=JOB_KIND)
    chunks = Chunk.objects.filter(job__in=jobs, arguments__block_id=block.pk)
    return jobs.filter(pk__in=chunks.values("job"))


def _lock(block: Block) -> None:
    block.study.lock()
    block.refresh_from_db(fields=["settings", "source", "games_from"])
