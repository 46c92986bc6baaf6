"""A game's matches follow each other, practice first."""

from random import Random
from typing import Any

from django.db.models import QuerySet

from experiments.blocks.task import Json
from experiments.tasks.play.models import Match, Pair, Player
from experiments.tasks.play.settings import settings_of
from games.models import Game
from groundwork.queries import prepared


def create_matches(pair: Pair, players: list[Player], games: list[Game], rng: Random) -> None:
    """Seats are drawn for each game's first match, and then alternate."""
    settings = settings_of(pair.block)
    opponents = [*players, None][:2]  # None is the model
    matches: list[Match] = []
    for game in games:
        first, second = rng.sample(opponents, 2)
        for earlier_rounds in range(settings.matches_a_game):
            match = Match(
                pair=pair,
                number=len(matches) + 1,
                game=game,
                round=earlier_rounds + 1,
                practice=earlier_rounds < settings.practice_rounds,
                first=first,
                second=second,
                move_limit_seconds=settings.move_limit_seconds,
            )
            matches.append(match)
            first, second = second, first
    Match.objects.bulk_create(matches)


def show_round(match: Match) -> Json:
    """Screens count a game's practice and its other rounds each by themselves."""
    matches = _outline_of(match.pair_id)
    games = [other.number for other in matches if other.round == 1]
    alike = [
        other.number
        for other in matches
        if other.game == match.game_id and other.practice == match.practice
    ]
    return {
        "game_number": sum(number <= match.number for number in games),
        "game_count": len(games),
        "round_number": sum(number <= match.number for number in alike),
        "round_count": len(alike),
        "practice": match.practice,
    }


@prepared
def _outline_of(pair_id: int) -> QuerySet[Match, Any]:
    matches = Match.objects.filter(pair=pair_id)
    return matches.values_list("number", "game", "round", "practice", named=True)
