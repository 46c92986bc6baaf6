import pytest

from games import BadRules
from games.models import Game
from tests.support.forms import form_at

ADD = "/admin/games/game/add/"


@pytest.fixture(autouse=True)
def signed_in(client, researcher):
    client.force_login(researcher)


@pytest.mark.parametrize(
    ("form", "code"),
    [
        ({"code": "6 × 7 4 l"}, "6x7, 4 L"),
        ({"rows": 6, "cols": 7, "k1": 4, "k2": 3, "directions1": "D"}, "6x7, 4 (P1 D) (P2 K3)"),
        ({"infinite": "on", "k1": 4, "opening2": 2}, "infxinf, 4 (P2 2p)"),
        (
            {"rows": 6, "cols": 7, "k1": 4, "gravity": "on", "turn2": 2, "blocked": "9, 3"},
            "6x7, 4 G (P2 T2) (B 3 9)",
        ),
    ],
)
def test_add_by_code_or_by_form(client, form, code):
    client.post(ADD, form)
    assert Game.objects.last().code == code


@pytest.mark.parametrize(
    ("form", "named"),
    [
        ({"code": "3 x 3, 3"}, "already in the list"),
        ({"code": "30x3, 3"}, "from 1 to 25"),
        ({"rows": 30, "cols": 3, "k1": 3}, "less than or equal to 25"),
        ({"rows": 3}, "Give a code"),
        ({"rows": 3, "cols": 3, "k1": 3, "blocked": "9"}, "off the board"),
        ({"rows": 3, "cols": 3, "k1": 3, "blocked": "a1"}, "whole number"),
    ],
)
def test_refusals(client, form, named):
    assert named in client.post(ADD, form).text
    assert Game.objects.count() == 121


def test_saved_rules_never_change(client):
    game = Game.objects.get(code="3x3, 3")
    url = f"/admin/games/game/{game.pk}/change/"
    client.post(url, form_at(client, url) | {"code": "9x9, 9", "category": "classic"})
    game.refresh_from_db()
    assert (game.code, game.category) == ("3x3, 3", "classic")
    game.code = "9x9, 9"
    with pytest.raises(BadRules, match="never change"):
        game.save()


def test_search_takes_a_code_as_typed(client):
    found = client.get("/admin/games/game/", {"q": "4 × 9 5"}).context["cl"].result_list
    assert [game.code for game in found] == ["4x9, 5"]


def test_a_typed_code_stays_text_in_the_drawing(client):
    html = client.get("/admin/games/game/draw/", {"code": "<img src=x>"}).json()["html"]
    assert "&lt;img" in html
    assert "<img" not in html
