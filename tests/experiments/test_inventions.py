"""Invented games: built by participants, or coded by researchers, and then predicted and reused."""

import pytest
from django.contrib.auth.models import Permission

from experiments.models import Decision, Participant
from experiments.tasks.invent.models import CreatedGame
from games import parse_code
from games.forms import CONTROLS
from games.models import Game, GameSet
from modeling import IntuitiveGamer, simulate
from tests.support import designs
from tests.support.people import Person

PAGE = "/admin/studies/mixed/inventions/"
CONNECT_FOUR = {"rows": "6", "cols": "7", "k1": "4", "gravity": "on"}


@pytest.fixture
def described(make_blocks, client, researcher):
    """Three inventions in words."""
    study = make_blocks(designs.invent())
    client.force_login(researcher)
    for _ in range(3):
        Person(study).join().finish()
    return list(CreatedGame.objects.order_by("pk"))


def decide(client, invention, action, code="", shown="not coded"):
    sent = {"invention": invention.pk, "action": action, "code": code, "shown": shown}
    page = client.post(PAGE, sent, follow=True)
    invention.refresh_from_db()
    return page


def test_a_coded_invention_is_predicted_beside_its_authors_rating(
    described, client, run_jobs, exported
):
    first, second, _ = described
    assert "data-active" in decide(client, first, "code", "6 x 7 4 g").text
    decide(client, second, "not_expressible", "6x7, 4")
    run_jobs()
    page = client.get(PAGE)
    games = simulate(parse_code("6x7, 4 G"), IntuitiveGamer(), n=10)
    ratings = page.context["cards"][0].ratings
    assert ratings["Its author"] == ["75", "20", "+0.40", ""]
    assert ratings["The model"][2] == f"{games.payoff:+.2f}"
    assert "data-active" not in page.text
    assert "Still to code: 1." in page.text
    rows = exported(first.participant.study, "created_games").astype(object).fillna("")
    assert rows[["code", "coding", "model_payoff"]].to_numpy().tolist() == [
        ["6x7, 4 G", "researcher", games.payoff],
        ["", "not_expressible", ""],
        ["", "", ""],
    ]
    assert not Game.objects.filter(code="6x7, 4 G").exists(), "Other researchers would see it"
    decide(client, first, "undo", shown="6x7, 4 G")
    assert (first.code, first.coding) == ("", "")


def test_undoing_a_code_stops_its_simulations(described, client):
    decide(client, described[0], "code", "25x25, 8")
    jobs = described[0].participant.study.jobs.filter(kind="play_inventions", status="active")
    assert jobs.exists()
    decide(client, described[0], "undo", shown="25x25, 8")
    assert not jobs.exists()


def test_a_set_says_if_no_people_invented_it(described, client):
    decide(client, described[0], "code", "6x7, 4 G")
    Participant.objects.update(kind="simulated")
    client.post(PAGE, {"save_set": "", "name": "New"})
    assert GameSet.objects.filter(name="New (simulated)").exists()


def test_a_bad_code_and_a_stale_page_lose_nothing(described, client):
    invention = described[0]
    page = decide(client, invention, "code", "6x7, 4 <b>").text
    assert "Unknown word" in page
    assert 'value="6x7, 4 &lt;b&gt;"' in page
    assert "Give a code" in decide(client, invention, "code", " ").text
    for _ in range(2):  # a second press is no clash
        assert "errorlist" not in decide(client, invention, "code", "6x7, 4").text
    page = decide(client, invention, "code", "6x7, 5").text
    assert "Somebody has made it “6x7, 4” meanwhile" in page
    assert 'value="6x7, 5"' in page
    assert invention.code == "6x7, 4"


def test_inventions_become_a_set_without_those_who_are_excluded(described, client):
    assert "No invention has a code" in client.post(PAGE, {"save_set": "", "name": "New"}).text
    for invention, code in zip(described, ["6x7, 4 G", "6x7 4g", "5x5, 4 E"], strict=True):
        decide(client, invention, "code", code)
    Decision.objects.create(participant=described[2].participant, verdict="exclude", note="Rude")
    client.post(PAGE, {"save_set": "", "name": "New"})
    games = GameSet.objects.get(name="New").games.values_list("code", "category")
    assert list(games) == [("6x7, 4 G", "invented")]
    assert "already a set named" in client.post(PAGE, {"save_set": "", "name": "New"}).text


def test_the_page_needs_the_right_to_see_inventions(described, client, researcher):
    seeing = Permission.objects.get(codename="view_createdgame")
    researcher.groups.get().permissions.remove(seeing)
    assert client.get(PAGE).status_code == 403
    assert decide(client, described[0], "code", "6x7, 4").status_code == 403


@pytest.fixture
def builder(make_blocks):
    return Person(make_blocks(designs.invent(builder=True), language="de")).join()


def test_a_built_game_can_be_tried_and_arrives_as_a_code(builder, client, researcher):
    controls = builder.step["controls"]
    of_players = {f"{of['name']}{seat}" for of in controls["of_a_player"] for seat in (1, 2)}
    assert {*controls["switches"], *of_players, "blocked"} == set(CONTROLS)
    moves = [38, 31, 39, 32, 40, 33, 41, 0]
    tried = builder.post("invention/", {"game": CONNECT_FOUR, "moves": moves}).json()
    assert (tried["pieces"], tried["result"]) == (7, {"winner": 1, "line": [38, 39, 40, 41]})
    assert "Die Steine fallen" in tried["sentences"][-1]
    assert not CreatedGame.objects.exists()

    rating = builder.advance(builder.step, game=CONNECT_FOUR | {"blocked": "0", "code": "3x3, 3"})
    assert rating["shape"]["blocked"] == [0]
    assert builder.post("invention/", {"game": CONNECT_FOUR, "moves": []}).status_code == 409
    invention = CreatedGame.objects.get()
    assert (invention.code, invention.coding) == ("6x7, 4 G (B 0)", "participant")
    assert (invention.board_size, invention.rules) == ("6 x 7", " ".join(rating["sentences"]))
    client.force_login(researcher)
    assert "its code is their answer" in decide(client, invention, "undo").text
    assert invention.code == "6x7, 4 G (B 0)"


@pytest.mark.parametrize(
    "game",
    [
        {"rows": "1", "cols": "1", "k1": "2", "blocked": "0"},
        CONNECT_FOUR | {"rows": "26"},
        CONNECT_FOUR | {"turn1": "9"},
        CONNECT_FOUR | {"k1": ["4"]},
        {},
        "6x7, 4",
    ],
)
def test_controls_that_make_no_game_are_refused(builder, game):
    assert builder.post("invention/", {"game": game, "moves": []}).status_code == 400
    assert builder.submit(game=game).status_code == 400
    assert builder.step["name"] == "build"


def test_a_piece_in_the_air_is_refused_in_the_studys_language(builder):
    reply = builder.post("invention/", {"game": CONNECT_FOUR, "moves": [0]})
    assert reply.json()["detail"] == "Auf dieses Feld kann kein Stein gesetzt werden."
