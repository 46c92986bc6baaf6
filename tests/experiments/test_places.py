import pytest

from experiments.models import Decision
from experiments.participation.places import places_in
from tests.support.designs import GAME, OTHER_GAME, page, rating, watching
from tests.support.fieldwork import ids, on_prolific
from tests.support.people import Person
from tests.support.players import Rival, arrive, pair_up, wait

MONITOR = "/admin/studies/{}/monitor/"


def is_refused(study, **params):
    return Person(study, **params).greeting().get("exit", {}).get("reason") == "full"


@pytest.mark.parametrize("kind", ["rating", "watch", "play"])
def test_an_excluded_persons_place_is_given_out_again(request, paymaster, kind):
    if kind == "rating":
        study = request.getfixturevalue("make_study")(codes=[], games_per_person=0, target=1)
    else:
        study = request.getfixturevalue(f"make_{kind}")(target=1)
    person = pair_up(study)[0] if kind == "play" else Person(study).join().finish()
    assert is_refused(study)
    assert "The study is full" in paymaster.get(MONITOR.format(study)).text
    Decision.objects.create(participant=person.row, verdict="exclude", note="Inattentive.")
    assert not is_refused(study)
    assert "The study is full" not in paymaster.get(MONITOR.format(study)).text


def test_the_advised_places_fill_a_study_exactly(make_study, make_play, make_watch):
    for study, needed in (
        (make_study("both", target=3), 12),
        (make_play("both", target=3), 8),
        (make_watch("both", target=3), 6),
    ):
        assert places_in(study) == needed
        for _ in range(needed):
            Person(study).join()
        assert is_refused(study)


def test_a_spare_place_lets_a_replacement_in_until_the_target_is_met(make_study, paymaster):
    study = on_prolific(make_study(codes=[], games_per_person=0, target=1, spare_places=1))
    assert "<strong>1 person</strong>" in paymaster.get("/admin/studies/pilot/recruit/").text
    returned = Person(study, **ids(1)).join()
    replacement = Person(study, **ids(2)).join()
    assert is_refused(study, **ids(3))
    returned.post("withdraw/")
    assert not is_refused(study, **ids(3))
    replacement.finish()
    assert is_refused(study, **ids(3))


def test_whoever_waits_in_the_lobby_can_get_a_partner(transactional_db, make_play, clock):
    study = make_play(target=1)
    Rival(study).join().go_to("quiz")  # and closes the tab
    (waiting,) = arrive(study, 1)
    wait(clock, 4, waiting)
    Rival(study).join()  # who leaves too
    assert is_refused(study)
    wait(clock, 124, waiting)
    (partner,) = arrive(study, 1)
    wait(clock, 1, waiting, partner)
    assert waiting.step["name"] == partner.step["name"] == "read"
    assert is_refused(study)


def test_a_study_is_full_when_every_block_has_met_its_target(make_blocks):
    study = make_blocks(rating(target=1), watching(target=3), rating("again", games_from="watch"))
    assert places_in(study) == 3
    for _ in range(3):
        Person(study).join()
    assert is_refused(study)


def test_a_dropout_keeps_their_place_only_in_the_blocks_that_they_finished(make_blocks, clock):
    study = make_blocks(
        rating(games=[GAME, OTHER_GAME], games_per_person=1, target=1), watching(target=1)
    )
    dropout = Person(study).join().go_to("read")
    clock.advance(31 * 60)
    heir = Person(study).join()
    rated = [person.row.trials.get(block__key="rating").game for person in (dropout, heir)]
    assert rated[0] != rated[1]
    assert is_refused(study)
    assert dropout.state["exit"]["reason"] == "inactive"


def test_nobody_loses_their_place_to_their_own_answers(make_blocks, clock):
    study = make_blocks(rating(target=1), rating("again", games_from="rating"))
    slow = Person(study).join().go_to("rate")
    slow.submit()
    clock.advance(31 * 60)
    assert is_refused(study)
    assert slow.finish().row.exit == "completed"


@pytest.mark.parametrize("first", [rating(ask="both", target=9), rating(target=9)])
def test_a_number_of_people_fills_each_arm_whatever_the_targets(make_blocks, clock, first):
    study = make_blocks(first, watching(ask="both", target=9), page(), people=2)
    assert places_in(study) == 4
    for _ in range(3):
        Person(study).join().go_to("read")
        clock.advance(31 * 60)
    people = [Person(study).join() for _ in range(4)]
    assert is_refused(study)
    assert sorted(person.row.condition for person in people) == ["fun", "fun", "outcome", "outcome"]
    people[0].post("withdraw/")
    assert Person(study).join().row.condition == people[0].row.condition
