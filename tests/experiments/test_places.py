import pytest

from experiments.models import Decision
from experiments.participation.places import places_in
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
