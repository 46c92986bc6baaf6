"""One person's way through a study of several blocks."""

from collections import Counter

import pytest

from experiments.blocks.registry import task_of
from experiments.design.editing import add_block, editing, move_block, remove_block
from experiments.models import Judgement, Participant
from experiments.participation import simulated
from experiments.participation.entry import preview_block
from experiments.participation.simulated import queue_participants, run_party
from experiments.recruiting.links import preview_path
from experiments.tasks.page.task import Page
from experiments.tasks.play.models import Pair
from games.models import Game
from groundwork.errors import Refused
from tests.support.designs import (
    GAME,
    OTHER_GAME,
    invent,
    page,
    playing,
    questionnaire,
    quiz,
    rating,
    watching,
)
from tests.support.people import Person
from tests.support.players import Rival, surrender_all

TWO_GAMES = [GAME, OTHER_GAME]


def games_in(person, key):
    return sorted(person.row.trials.filter(block__key=key).values_list("game__code", flat=True))


def steps_in(person, key):
    return [step.name for step in person.row.steps.filter(block__key=key)]


def note_progress(person):
    """Return a list, which gains the progress of each snapshot that the person gets."""
    seen = []
    request = person.client.request

    def noting(**options):
        response = request(**options)
        if response.json().get("step"):
            seen.append(response.json()["step"]["progress"])
        return response

    person.client.request = noting
    return seen


def preview_of(study):
    preview = Rival(study)
    preview.query = "?" + preview_path(study, "").partition("?")[2]
    return preview.join()


def finish_alone(preview):
    """Meet the model in each lobby, and surrender to it."""
    step = preview.step
    while step:
        if step["name"] == "lobby":
            preview.act("meet_model")
            step = preview.step
            continue
        if step["name"] == "play":
            preview.act("surrender", match=step["match"]["id"])
        step = preview.advance(step)
    assert preview.row.exit == "completed"


def test_two_people_rate_play_and_watch_under_one_consent_and_payment(make_blocks):
    study = make_blocks(
        rating("before", games=TWO_GAMES),
        quiz(),
        playing(games_from="before"),
        watching(games_from="play"),
        rating("after", games_from="before", instructions=False),
    )
    winner = Rival(study).join()
    loser = Rival(study).join()
    progress = note_progress(winner)
    surrender_all(winner.go_to("lobby"), loser.go_to("lobby"))

    assert "the reward of 4.00 USD" in loser.finish().state["exit"]["html"]
    assert "a bonus of 1.00 USD" in winner.finish().state["exit"]["html"]
    assert winner.ledger == {"bonus:1": 50, "bonus:2": 50, "reward": 400}
    assert loser.ledger == {"reward": 400}
    assert Participant.objects.count() == 2
    for key in ("before", "play", "watch", "after"):
        assert games_in(winner, key) == TWO_GAMES
    assert Judgement.objects.count() == 2 * 4 * 2
    assert steps_in(winner, "play").count("instructions") == 1
    assert progress == sorted(progress)
    assert (progress[0], progress[-1]) == (0, 1)


def test_each_person_inherits_their_own_games(make_blocks):
    study = make_blocks(
        rating("before", games=TWO_GAMES, games_per_person=1),
        watching(games_from="before"),
        rating("after", games_from="watch"),
    )
    people = [Person(study).join().finish() for _ in range(2)]
    first_games = [games_in(person, "before") for person in people]
    for key in ("watch", "after"):
        assert [games_in(person, key) for person in people] == first_games
    assert games_in(people[0], "after") != games_in(people[1], "after")


def test_two_blocks_of_one_task_keep_their_answers_apart(make_blocks):
    study = make_blocks(
        quiz("quiz1", quiz_attempts=2),
        questionnaire("survey1"),
        invent("invent1"),
        quiz("quiz2", quiz_attempts=2),
        invent("invent2"),
        questionnaire("survey2"),
    )
    person = Person(study).join()
    for number in (1, 2):
        step = person.go_to("quiz").step
        assert person.advance(step, **{step["items"][0]["key"]: 2})["attempt"] == 2
        person.submit()
        if number == 1:
            person.submit(mood="Fresh")
        person.submit(rules=f"Game {number}")
        assert person.step["rules"] == f"Game {number}"
        person.submit(win=number)
    person.submit(mood="Tired")

    row = person.finish().row
    assert row.exit == "completed"
    invented = dict(row.created_games.values_list("block__key", "win"))
    assert invented == {"invent1": 1, "invent2": 2}
    moods = dict(row.survey_answers.values_list("block__key", "text"))
    assert moods == {"survey1": "Fresh", "survey2": "Tired"}


def test_an_arm_holds_in_every_block_that_asks_both(make_blocks):
    study = make_blocks(
        rating("fun", ask="fun"),
        watching("silent", ask="nothing"),
        rating("first", ask="both", games_from="fun"),
        watching("second", ask="both", games_from="fun"),
        rating("outcome", ask="outcome"),
    )
    people = [Person(study).join().finish().row for _ in range(2)]
    assert {person.condition for person in people} == {"outcome", "fun"}
    for person in people:
        judged = person.trials.filter(judgement__isnull=False)
        assert dict(judged.values_list("block__key", "condition")) == {
            "fun": "fun",
            "first": person.condition,
            "second": person.condition,
            "outcome": "outcome",
        }
        for trial in judged:
            assert (trial.judgement.fun is not None) == (trial.condition == "fun")


def test_a_page_holds_people_for_its_least_time_and_a_skipped_block_is_not_met(make_blocks, clock):
    study = make_blocks(page("first"), rating(skip=True), page("second", read_seconds=20))
    person = Person(study).join()
    clock.advance(60)
    assert person.advance(person.step)["wait_ms"] == 20_000
    assert "20 more seconds" in person.submit().json()["detail"]
    clock.advance(20)
    assert person.advance(person.step)["name"] == "debrief"
    assert not person.row.trials.exists()


def test_failing_a_later_quiz_keeps_the_earlier_answers_and_their_place(make_blocks):
    study = make_blocks(rating(target=1), quiz(quiz_attempts=1), rating("b", games_from="rating"))
    person = Person(study).join().go_to("quiz")
    wrong = {person.step["items"][0]["key"]: 2}
    assert person.submit(**wrong).json()["exit"]["reason"] == "failed_quiz"
    assert Judgement.objects.count() == 1
    assert Person(study).greeting()["exit"]["reason"] == "full"


@pytest.mark.parametrize("heir", [rating, playing, watching])
def test_a_preview_of_one_block_has_games_without_their_source(make_blocks, heir):
    source = rating("before", games=TWO_GAMES, games_per_person=1, ask="both")
    study = make_blocks(source, heir("heir", games_from="before", ask="both"), opened=False)
    preview = Rival(study)
    preview.api = f"/api{preview_block(study.blocks.get(key='heir'), 'fun').path}"
    finish_alone(preview)
    judged = Judgement.objects.values_list("trial__block__key", "trial__condition")
    assert list(judged) == [("heir", "fun")]


def _inherit(blocks):
    for key in ("watch", "play", "last"):
        blocks[key].games_from = blocks["first"]
        blocks[key].save()


def _replace_the_games(blocks):
    blocks["first"].games.set([Game.of("4x4, 4")])
    _inherit(blocks)


def _ask_otherwise(blocks):
    for key, ask in {"first": "both", "watch": "nothing", "play": "nothing", "last": "fun"}.items():
        task_of(blocks[key]).change_settings(ask=ask)


def _reverse(blocks):
    for block in blocks.values():
        move_block(block, 1)


def _skip(blocks):
    for key in ("first", "watch", "play"):
        blocks[key].skip = True
        blocks[key].save()


def _add_a_block(blocks):
    added = add_block(blocks["first"].study, "rating", "added")
    added.games.add(Game.of(GAME))
    move_block(added, blocks["quiz"].order + 1)


@pytest.mark.parametrize(
    "edit", [_inherit, _replace_the_games, _ask_otherwise, _reverse, _skip, _add_a_block]
)
def test_a_preview_outlasts_an_edit(make_blocks, edit):
    blocks = [rating("first"), quiz(), playing(), watching(), rating("last")]
    study = make_blocks(*blocks, opened=False)
    previews = [preview_of(study).go_to(name) for name in ("think", "lobby")]
    with editing(study):
        edit({block.key: block for block in study.blocks.all()})
    for preview in previews:
        if preview.client.get(preview.api).status_code != 404:  # it goes with a removed stimulus
            finish_alone(preview)


def test_removing_a_block_ends_the_previews_that_it_was_part_of(make_blocks):
    study = make_blocks(rating(), playing(), opened=False)
    preview = preview_of(study).go_to("lobby")
    preview.act("meet_model")
    preview.go_to("play")
    with editing(study):
        remove_block(study.blocks.get(key="play"))
    for path in ("", "live/"):
        assert "no longer works" in preview.client.get(preview.api + path).json()["detail"]
    assert not Pair.objects.exists()


def test_an_odd_number_of_simulated_participants_get_through(make_blocks, run_jobs):
    study = make_blocks(
        page(),
        rating("before", games=TWO_GAMES, games_per_person=1, ask="both"),
        playing("own", games_from="before", ask="nothing", instructions=False),
        quiz(),
        playing("shared", ask="both"),
        watching(games_from="own", ask="fun"),
        invent(),
        questionnaire(),
        opened=False,
    )
    queue_participants(study, 3, "random")
    run_jobs()
    assert [person.exit for person in study.participants.all()] == ["completed"] * 3
    pairs = Counter((pair.block.key, pair.played_by) for pair in study.pairs.all())
    assert pairs == {
        ("own", "simulated-model"): 3,  # the first two had different games
        ("shared", "simulated-simulated"): 1,
        ("shared", "simulated-model"): 1,
    }


def test_a_simulated_participant_does_not_wait_for_one_who_has_left(make_blocks):
    study = make_blocks(page(), playing(), opened=False)
    _, leaver = simulated._admit_party(study, "random", "key", 2, set())
    leaver.exit = "withdrew"
    leaver.save()
    run_party(study_id=study.pk, agent="random", key="key", size=2)
    assert study.pairs.get().played_by == "simulated-model"


def test_a_simulated_participant_who_is_stuck_gives_up(make_blocks, monkeypatch):
    study = make_blocks(page("stuck"), opened=False)
    monkeypatch.setattr(Page, "simulate", lambda *_: None)
    monkeypatch.setattr(simulated, "MAX_ROUNDS_A_STEP", 5)
    with pytest.raises(Refused, match="cannot get past “page” in block “stuck”"):
        run_party(study_id=study.pk, agent="random", key="key")
