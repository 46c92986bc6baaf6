"""A game's matches follow each other, practice first."""

from random import Random

from django.db.models import Count, Q

from experiments.blocks.task import Json
from experiments.tasks.play.models import Match, Pair, Player
from experiments.tasks.play.settings import settings_of
from games.models import Game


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
    so_far = Q(number__lte=match.number)
    alike = Q(game=match.game_id, practice=match.practice)
    counts = Match.objects.filter(pair=match.pair_id).aggregate(
        game_number=Count("pk", filter=so_far & Q(round=1)),
        game_count=Count("pk", filter=Q(round=1)),
        round_number=Count("pk", filter=so_far & alike),
        round_count=Count("pk", filter=alike),
    )
    return counts | {"practice": match.practice}
