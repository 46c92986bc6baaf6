import re

import pytest
from django.contrib.auth.models import Permission, User
from django.db import transaction

from experiments.errors import Refused
from experiments.history import history_of
from experiments.models import Participant, Study
from experiments.rating.models import RatingStudy
from experiments.simulated import queue_participants
from games.models import Game, GameSet
from tests.support.forms import form_at
from tests.support.people import Person

PAGES = "/admin/studies/pilot/"


@pytest.fixture(autouse=True)
def signed_in(client, researcher):
    client.force_login(researcher)


def test_a_preset_gives_the_papers_design(client, researcher):
    form = {"preset": "fun", "title": "Mine", "slug": "mine"}
    assert client.post("/admin/rating/ratingstudy/add/", form).url == "/admin/studies/mine/"
    study = RatingStudy.objects.get()
    assert (study.status, study.owner, study.conditions) == ("draft", researcher, ["fun"])
    assert (study.games.count(), study.anchors.get().code) == (120, "3x3, 3")
    assert (study.games_per_person, study.target, study.think_seconds) == (10, 20, 60)


def test_a_set_is_copied_into_the_study(client):
    chosen = GameSet.objects.get(name="Play set 1")
    form = {"preset": "both", "title": "Mine", "slug": "mine", "game_set": chosen.pk}
    client.post("/admin/rating/ratingstudy/add/", form)
    chosen.games.clear()
    study = RatingStudy.objects.get()
    assert (study.games.count(), study.games_per_person) == (5, 5)


def test_the_design_can_change_until_a_real_participant_starts(client, study, run_jobs):
    queue_participants(study, 1)
    run_jobs()
    form = form_at(client, study.settings_url)
    form["games"].append(Game.objects.get(code="7x7, 4").pk)
    client.post(study.settings_url, form | {"think_seconds": 5, "agent": "Intuitive:w_block=0.0"})
    study.refresh_from_db()
    assert (study.think_seconds, study.agent) == (5, "intuitive:w_block=0")
    assert list(study.predictions.values_list("self_play__agent", flat=True)) == [study.agent] * 6
    assert "games: added 7x7, 4." in history_of(study).last().change_message


def test_history_holds_only_real_changes_and_a_blank_row_is_ignored(client, study):
    changes = {"target": 7, "rule_texts-TOTAL_FORMS": 1, "questions-1-DELETE": "on"}
    client.post(study.settings_url, form_at(client, study.settings_url) | changes)
    assert history_of(study).get().change_message == (
        "target: from “20” to “7”. Deleted survey question “How much did you enjoy the task?”."
    )


def test_code_cannot_get_round_the_freeze_either(study):
    Person(study).join()
    study.think_seconds = 5
    item = study.quiz_items.first()
    for edit in (study.save, study.games.clear, item.save, item.delete):
        with pytest.raises(Refused, match="frozen"), transaction.atomic():
            edit()


def test_target_codes_and_contact_stay_editable_with_history(client, study, exported):
    Person(study).join()
    changes = {"target": 30, "contact": "the lab", "exits-0-code": "NEW"}
    client.post(study.settings_url, form_at(client, study.settings_url) | changes)
    study.refresh_from_db()
    assert (study.target, study.contact, study.exits.first().code) == (30, "the lab", "NEW")
    assert "exit “Completed”, code: from “” to “NEW”" in history_of(study).last().change_message
    history = exported(study, "history").change.item()
    assert "target: from “20” to “30”" in history
    assert "NEW" not in history


def test_editing_one_text_changes_only_that(client, study):
    form = form_at(client, f"{PAGES}texts/")
    client.post(f"{PAGES}texts/", form | {"consent.accept": "Go"})
    assert history_of(study).get().change_message == "consent.accept: from “Take part” to “Go”."
    assert Person(study).greeting()["labels"]["consent.accept"] == "Go"


def test_a_clone_has_the_design_but_no_people_or_codes(client, study):
    study.exits.update(code="OLD")
    Person(study).join()
    assert client.post(f"{PAGES}clone/").url == "/admin/studies/pilot-2/"
    clone = RatingStudy.objects.get(slug="pilot-2")
    assert (clone.status, clone.frozen_at, clone.participants.count()) == ("draft", None, 0)
    assert (clone.texts, clone.all_games, clone.games_per_person) == (
        study.texts,
        study.all_games,
        2,
    )
    assert clone.quiz_items.count() == study.quiz_items.count() == 4
    assert set(clone.exits.values_list("code", flat=True)) == {""}


def test_removing_test_data_spares_people(client, study, run_jobs):
    Person(study).join()
    client.post(f"{PAGES}simulate/", {"count": 2})
    run_jobs()
    assert Participant.objects.count() == 3
    client.post(f"{PAGES}remove-test-data/")
    assert Participant.objects.get().kind == "human"


def test_a_study_with_people_cannot_be_deleted(client, study, researcher):
    User.objects.update(is_superuser=True)
    Person(study).join()
    client.post(f"/admin/rating/ratingstudy/{study.pk}/delete/", {"post": "yes"})
    assert Study.objects.exists()


def test_a_draft_can(client, make_study):
    study = make_study(opened=False)
    client.post(f"/admin/rating/ratingstudy/{study.pk}/delete/", {"post": "yes"})
    assert not Study.objects.exists()


def test_only_owner_and_members_see_a_study(client, study, researcher):
    person = Person(study).join().finish().row
    other = User.objects.create_user("second", is_staff=True)
    other.groups.set(researcher.groups.all())
    client.force_login(other)
    pages = [PAGES + page for page in ("", "texts/", "results/", "data/")]
    pages += [study.settings_url, f"/admin/experiments/participant/{person.pk}/change/"]
    lists = ["", "rating/ratingstudy/", "experiments/participant/", "rating/createdgame/"]

    def visible():
        named = [re.search(f"pilot|{person}", client.get(f"/admin/{at}").text) for at in lists]
        return {client.get(page).status_code == 200 for page in pages} | set(map(bool, named))

    assert visible() == {False}
    assert client.post(f"{PAGES}close/").status_code == 404
    study.members.add(other)
    assert visible() == {True}

    other.groups.clear()
    other.user_permissions.add(Permission.objects.get(codename="view_ratingstudy"))
    assert (client.get(PAGES).status_code, client.post(f"{PAGES}close/").status_code) == (200, 403)
