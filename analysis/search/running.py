"""Score every game, and then the best afresh, since high first scores are partly luck."""

from collections.abc import Iterator
from typing import Any

from django.db import transaction

from analysis.models import Candidate, Search
from analysis.models.searches import FINAL_FACTOR
from games import parse_code
from games.models import GameSet
from groundwork.errors import Refused
from groundwork.jobs.queue import draft_job, queue_job, start_job
from groundwork.jobs.running import require_active
from groundwork.portions import portions_to_write
from modeling.ranking import Ranking
from modeling.rule_space import sample_games

DRAW_KIND = "draw_games"
JOB_KIND = "search"
COLUMNS = (
    "rank",
    "game",
    "score",
    "low",
    "high",
    "first_score",
    "payoff",
    "rival_payoff",
    "draw_rate",
    "mean_length",
)
_SECONDS_A_CHUNK = 0.5
_GAMES_A_CHUNK = 20


@transaction.atomic
def queue_search(search: Search) -> None:
    """A worker draws the games, which can take seconds."""
    search.jobs.add(queue_job(DRAW_KIND, f"Games for {search}", [{"search_id": search.pk}]))


def draw_games(*, search_id: int) -> None:
    search = Search.objects.filter(pk=search_id).first()
    if not search:
        return
    codes = sample_games(
        search.boards,
        search.modifiers,
        at_once=search.at_once,
        count=search.games,
        seed=search.seed,
    )
    chunks = _chunks(search, codes, final=False)
    scoring = search.jobs.filter(kind=JOB_KIND)
    for portion in portions_to_write(codes):
        with transaction.atomic():
            if not _lock(search):
                return
            # The seed gives the same games again, so a second attempt carries on.
            known = set(search.candidates.filter(game__in=portion).values_list("game", flat=True))
            new = [code for code in portion if code not in known]
            Candidate.objects.bulk_create(Candidate(search=search, game=code) for code in new)
    require_active()
    draft = draft_job(JOB_KIND, f"First round of {search}", chunks)
    with transaction.atomic():
        if _lock(search) and not scoring.exists():
            search.jobs.add(start_job(draft))


def _lock(search: Search) -> bool:
    """Return whether it still exists."""
    return bool(Search.objects.select_for_update(no_key=True).filter(pk=search.pk))


def _chunks(search: Search, codes: list[str], *, final: bool) -> list[dict[str, Any]]:
    groups = _grouped(codes, search.ranking, search.n * (FINAL_FACTOR if final else 1))
    return [{"search_id": search.pk, "codes": group, "final": final} for group in groups]


def _grouped(codes: list[str], ranking: Ranking, n: int) -> Iterator[list[str]]:
    group = []
    seconds = 0.0
    for code in codes:
        group.append(code)
        seconds += ranking.effort(parse_code(code), n)
        if seconds >= _SECONDS_A_CHUNK or len(group) == _GAMES_A_CHUNK or code == codes[-1]:
            yield group
            group = []
            seconds = 0


def score_games(*, search_id: int, codes: list[str], final: bool) -> None:
    search = Search.objects.filter(pk=search_id).first()
    if not search:
        return
    ranking = search.ranking
    score = _final if final else _first
    found = {code: score(search, ranking, code) for code in codes}
    require_active()
    with transaction.atomic():
        # Without the lock, two workers that finish together could both miss the round's end.
        if _lock(search):
            for code, numbers in found.items():
                search.candidates.filter(game=code).update(**numbers)
            _choose_finalists(search)


def _first(search: Search, ranking: Ranking, code: str) -> dict[str, Any]:
    pools = ranking.play(parse_code(code), n=search.n, seed=2 * search.seed)
    return {"first_score": ranking.score(pools)}


def _final(search: Search, ranking: Ranking, code: str) -> dict[str, Any]:
    """The first round's seeds are even, so these are always fresh."""
    pools = ranking.play(parse_code(code), n=FINAL_FACTOR * search.n, seed=2 * search.seed + 1)
    low, high = ranking.interval(pools)
    self_play = pools[0]
    return {
        "score": ranking.score(pools),
        "low": low,
        "high": high,
        "payoff": self_play.payoff,
        "draw_rate": self_play.draws / len(self_play),
        "mean_length": self_play.mean_length,
        "rival_payoff": pools[1].payoff if search.criterion == "disagreement" else None,
    }


def _choose_finalists(search: Search) -> None:
    candidates = search.candidates
    if candidates.filter(first_score=None).exists() or candidates.filter(finalist=True).exists():
        return
    best = candidates.order_by("-first_score", "pk")[: search.finalists]
    codes = [candidate.game for candidate in best]
    candidates.filter(game__in=codes).update(finalist=True)
    search.jobs.add(
        queue_job(JOB_KIND, f"Finalists of {search}", _chunks(search, codes, final=True))
    )


def results_of(search: Search) -> list[dict[str, Any]]:
    """The finalists by their fresh scores alone; none until all have one."""
    finalists = search.candidates.filter(finalist=True).order_by("-score", "pk")
    if finalists.filter(score=None).exists():
        return []
    return [{"rank": rank, **row} for rank, row in enumerate(finalists.values(*COLUMNS[1:]), 1)]


def save_top(search: Search, name: str) -> GameSet:
    best = results_of(search)[: search.top]
    if not best:
        raise Refused("The search has not finished.")
    return GameSet.of(name, {row["game"]: "searched" for row in best})
