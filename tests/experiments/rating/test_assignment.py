from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from experiments.design.lifecycle import open_study
from experiments.design.presets import rating_study
from experiments.models import Judgement, Participant, Trial
from experiments.participation.entry import admit
from experiments.participation.places import has_room
from experiments.participation.simulated import queue_participants
from games.models import Game
from groundwork.errors import Refused
from tests.support.blocks import main_block
from tests.support.people import Person


def games_of(person):
    return [trial.game.code for trial in person.row.trials.order_by("number")]


def go_quiet(person):
    long_ago = timezone.now() - timedelta(seconds=1)
    Participant.objects.filter(pk=person.row.pk).update(held_until=long_ago)


def is_full(study):
    return "exit" in Person(study).greeting()


def test_the_papers_design_fills_every_game_exactly(prepared):
    study = rating_study("both", slug="paper", title="Paper", target=2, seed=1)
    for _ in range(48):
        assert has_room(study)
        admit(study, kind="human")
    assert not has_room(study)
    counts = Counter(Trial.objects.values_list("game__code", "participant__condition"))
    assert (counts.pop(("3x3, 3", "fun")), counts.pop(("3x3, 3", "outcome"))) == (24, 24)
    assert (len(counts), set(counts.values())) == (240, {2})
    assert len(set(Trial.objects.filter(game__code="3x3, 3").values_list("number"))) > 7


def test_the_seed_decides_and_simulated_participants_change_nothing(make_study, run_jobs):
    studies = [make_study("both", slug=slug, seed=seed) for slug, seed in ("a1", "b1", "c2")]
    queue_participants(studies[1], 3)
    run_jobs()
    first, second, third = ([games_of(Person(s).join()) for _ in range(4)] for s in studies)
    assert first == second != third


@pytest.mark.parametrize("leave", [go_quiet, lambda person: person.post("withdraw/")])
def test_a_dropouts_place_is_given_out_again(make_study, leave):
    study = make_study(target=1)
    dropout, _ = Person(study).join().go_to("rate"), Person(study).join()
    assert is_full(study)
    leave(dropout)
    assert set(games_of(Person(study).join())) == set(games_of(dropout))
    assert is_full(study)


def test_somebody_who_comes_back_goes_on_if_there_is_room(make_study):
    study = make_study(target=1)
    slow, _ = Person(study).join(), Person(study).join()
    go_quiet(slow)
    assert not is_full(study)
    assert slow.step["name"] == "instructions"
    assert is_full(study)


def test_if_there_is_none_their_answer_is_still_saved(make_study):
    study = make_study(target=1)
    slow = Person(study).join().go_to("rate")
    go_quiet(slow)
    Person(study).join(), Person(study).join()
    reply = slow.post("steps/4/", {"answer": {"win": 1, "draw": 2}})
    assert reply.json()["exit"]["reason"] == "inactive"
    assert Judgement.objects.get().draw == 2


def test_an_event_queued_before_the_last_rating_does_not_cost_the_place(make_study):
    study = make_study(codes=[], target=1)
    slow = Person(study).join().go_to("rate")
    go_quiet(slow)
    Person(study).join()
    slow.post("events/", {"events": [{"step": 4, "key": "a", "kind": "visible"}]})
    reply = slow.post("steps/4/", {"answer": {"win": 1, "draw": 2}})
    assert reply.json()["step"]["name"] == "create"


def test_whoever_has_rated_all_their_games_keeps_their_place(make_study):
    study = make_study(target=1)
    slow, _ = Person(study).join().go_to("survey"), Person(study).join()
    go_quiet(slow)
    assert is_full(study)
    assert slow.finish().state["exit"]["reason"] == "completed"


def test_a_trial_stores_the_words_that_were_shown(make_study):
    study = make_study(codes=[])
    study.rule_texts.create(game=Game.objects.get(code="3x3, 3"), text="*Three* wins.")
    person = Person(study).join().go_to("think")
    assert "<em>Three</em> wins." in person.step["rules"]
    assert Trial.objects.get().rule_text == "*Three* wins."


def test_a_study_with_too_few_games_does_not_open(make_study):
    study = make_study(opened=False)
    games = main_block(study).games
    games.set(games.all()[:1])
    with pytest.raises(Refused, match="2 games, but the choice has only 1"):
        open_study(study)
