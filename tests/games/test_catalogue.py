from games import CATALOGUE, format_code, parse_code, rule_text
from games.loading import load_catalogue
from games.models import Game, GameSet
from tests.support.games import reference_rows


def test_the_catalogue_is_the_papers():
    assert list(CATALOGUE.items()) == [
        (row["game"], row["category"]) for row in reference_rows("games.csv")
    ]
    assert all(format_code(parse_code(code)) == code for code in CATALOGUE)


def test_the_sets_are_the_papers(prepared):
    for row in reference_rows("games.csv"):
        numbers = {"Play": row["play_set"], "Watch": row["watch_set"]}
        expected = {f"{name} set {n}" for name, n in numbers.items() if n.isdigit()}
        sets = Game.objects.get(code=row["game"]).sets
        assert set(sets.values_list("name", flat=True)) == {"Catalogue", *expected}


def test_loading_again_keeps_a_researchers_edits(prepared):
    GameSet.objects.get(name="Play set 1").games.clear()
    GameSet.objects.get(name="Play set 2").delete()
    load_catalogue()
    assert GameSet.objects.count() == 12
    assert Game.objects.count() == 121
    assert not GameSet.objects.get(name="Play set 1").games.exists()


def test_no_two_games_read_the_same():
    assert len({rule_text(parse_code(code)) for code in CATALOGUE}) == 121


def test_the_rule_text_states_every_rule():
    assert rule_text(parse_code("1x7, 4 L (P1 2p) (P2 HV) (P2 K3)")) == (
        "The board has 1 row and 7 columns. The first player loses by getting 4 of their pieces "
        "in a row, but the second player loses by getting 3 in a row. For the first player, "
        "horizontal, vertical and diagonal lines all count. For the second player, horizontal and "
        "vertical lines count, but diagonal lines do not. The first player (blue) starts, and the "
        "second player (red) follows. The first player places two pieces on their first turn; "
        "every other turn is one piece."
    )
