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
    """Add the paper's games where they are missing. Its sets are added once, and may be edited."""
    known = set(Game.objects.values_list("code", flat=True))
    Game.objects.bulk_create(
        Game(code=code, category=category)
        for code, category in CATALOGUE.items()
        if code not in known
    )
    if not known:
        for name, codes in _SETS.items():
            GameSet.objects.create(name=name).games.set(Game.objects.filter(code__in=codes))
