from django.db import transaction

from games.catalogue import CATALOGUE, PLAY_SETS, WATCH_SETS
from games.models import Game, GameSet

_SETS = {
    "Catalogue": tuple(CATALOGUE),
    **{f"Play set {number}": codes for number, codes in enumerate(PLAY_SETS, 1)},
    **{f"Watch set {number}": codes for number, codes in enumerate(WATCH_SETS, 1)},
}


@transaction.atomic
def load_catalogue() -> None:
    """Add the paper's games and sets where they are missing. Researchers' edits stay."""
    known = set(Game.objects.values_list("code", flat=True))
    Game.objects.bulk_create(
        Game(code=code, category=category)
        for code, category in CATALOGUE.items()
        if code not in known
    )
    named = set(GameSet.objects.values_list("name", flat=True))
    for name, codes in _SETS.items():
        if name not in named:
            GameSet.objects.create(name=name).games.set(Game.objects.filter(code__in=codes))
