import re

import pytest
from django.contrib.auth.models import Permission, User
from django.db import transaction

from experiments.blocks.factors import conditions_of
from experiments.models import Participant, Study
from experiments.participation.simulated import queue_participants
from experiments.researchers.history import history_of
from games.models import GameSet
from groundwork.errors import Refused
from tests.support.blocks import main_block, settings_of
from tests.support.forms import block_url, form_at, form_in
from tests.support.people import Person

PAGES = "/admin/studies/pilot/"


@pytest.fixture(autouse=True)
def signed_in(client, researcher):
    client.force_login(researcher)


def test_a_preset_gives_the_papers_design(client, researcher):
    form = {"ask": "fun", "title": "Mine", "slug": "mine"}
    assert client.post("/admin/new-study/rating/", form).url == "/admin/studies/mine/design/"
    study = Study.objects.get()
    assert (study.status, study.owner, conditions_of(study)) == ("draft", researcher, ["fun"])
    block = main_block(study)
    assert (block.games.count(), block.anchors.get().code) == (120, "3x3, 3")
    settings = settings_of(block)
    assert (settings.games_per_person, settings.target, settings.think_seconds) == (10, 20, 60)


def test_a_set_is_copied_into_the_study(client):
    chosen = GameSet.objects.get(name="Play set 1")
    form = {"ask": "both", "title": "Mine", "slug": "mine", "game_set": chosen.pk}
    client.post("/admin/new-study/rating/", form)
    chosen.games.clear()
    block = main_block(Study.objects.get())
    assert (block.games.count(), settings_of(block).games_per_person) == (5, 5)


def test_the_design_can_change_until_a_real_participant_starts(client, study, run_jobs):
    queue_participants(study, 1)
    run_jobs()
    form = form_at(client, block_url(study))
    form["games"].append("7x7, 4")
    client.post(block_url(study), form | {"think_seconds": 5})
    assert "games: added 7x7, 4." in history_of(study).last().change_message
    assert study.predictions.count() == 6
    form = form_at(client, study.settings_url)
    client.post(study.settings_url, form | {"agent": "Intuitive:w_block=0.0"})
    study.refresh_from_db()
    assert (settings_of(main_block(study)).think_seconds, study.agent) == (5, "intuitive:w_block=0")
    assert list(study.predictions.values_list("self_play__agent", flat=True)) == [study.agent] * 6


def test_history_holds_only_real_changes_and_a_blank_row_is_ignored(client, study):
    changes = {"spare_places": 7, "rule_texts-TOTAL_FORMS": 1}
    client.post(study.settings_url, form_at(client, study.settings_url) | changes)
    survey = block_url(study, "survey")
    client.post(survey, form_at(client, survey) | {"items-1-DELETE": "on"})
    assert [entry.change_message for entry in history_of(study)] == [
        "spare_places: from “0” to “7”.",
        "Block “survey”: Deleted question “How much did you enjoy the task?”.",
    ]


def test_code_cannot_get_round_the_freeze_either(study):
    Person(study).join()
    study.seed = 5
    block = main_block(study)
    item = study.blocks.get(key="quiz").quiz_items.first()
    for edit in (study.save, block.save, block.games.clear, item.save, item.delete):
        with pytest.raises(Refused, match="frozen"), transaction.atomic():
            edit()


def test_target_codes_and_contact_stay_editable_with_history(client, study, exported):
    Person(study).join()
    client.post(block_url(study), form_at(client, block_url(study)) | {"target": 30})
    assert settings_of(main_block(study)).target == 30
    changes = {"contact": "the lab", "exits-0-message": "Bye"}
    client.post(study.settings_url, form_at(client, study.settings_url) | changes)
    study.refresh_from_db()
    assert (study.contact, study.exits.first().message) == ("the lab", "Bye")
    recruit = f"{PAGES}recruit/"
    client.post(recruit, form_at(client, recruit) | {"form-0-code": "NEW"})
    assert "exit “Completed”, code: from “” to “NEW”" in history_of(study).last().change_message
    history = " ".join(exported(study, "history").change)
    assert "target: from “20” to “30”" in history
    assert "NEW" not in history


def test_editing_one_text_changes_only_that(client, study):
    form = form_at(client, f"{PAGES}texts/")
    client.post(f"{PAGES}texts/", form | {"consent.accept": "Go"})
    assert history_of(study).get().change_message == "consent.accept: from “Take part” to “Go”."
    assert Person(study).greeting()["labels"]["consent.accept"] == "Go"


def test_removing_test_data_spares_people(client, study, run_jobs):
    Person(study).join()
    client.post(f"{PAGES}simulate/", {"count": 2})
    run_jobs()
    assert Participant.objects.count() == 3
    client.post(f"{PAGES}remove-test-data/")
    assert Participant.objects.get().kind == "human"


def test_a_refused_number_of_simulated_participants_stays_in_its_field(client, study):
    for typed, cause in (("20000", "from 1 to 10,000"), ("2,5", "whole number")):
        refused = client.post(f"{PAGES}simulate/", {"count": typed})
        assert cause in refused.context["simulate_form"].errors["count"][0]
        assert form_in(refused)["count"] == typed
    assert not study.jobs.filter(kind="simulate_participant").exists()


@pytest.mark.parametrize(
    ("key", "rows", "typed"),
    [
        ("quiz", "quiz_items", {"options": "a\nb", "answer": 1, "explanation": "As a."}),
        ("survey", "questions", {"key": "new", "kind": "text"}),
    ],
)
def test_a_new_quiz_item_or_survey_question_comes_last(client, study, key, rows, typed):
    form = form_at(client, block_url(study, key))
    index = int(form["items-TOTAL_FORMS"])
    form["items-TOTAL_FORMS"] = index + 1
    row = {"order": form["items-__prefix__-order"], "prompt": "New", **typed}
    form |= {f"items-{index}-{name}": value for name, value in row.items()}
    client.post(block_url(study, key), form)
    assert getattr(study.blocks.get(key=key), rows).last().prompt == "New"


def test_settings_read_a_decimal_comma_and_query_an_unusual_amount(client, study):
    form = form_at(client, study.settings_url) | {"reward": "0,50", "bonus_cap": "500"}
    assert "500.00 is unusually large" in client.post(study.settings_url, form).text
    client.post(study.settings_url, form | {"bonus_cap-confirmed": "500.00"})
    study.refresh_from_db()
    assert (study.reward, study.bonus_cap) == (0.5, 500)


def test_so_does_a_block(client, make_play):
    study = make_play()
    form = form_at(client, block_url(study)) | {"win_bonus": "50", "model_move_seconds": "1,5"}
    assert "50.00 is unusually large" in client.post(block_url(study), form).text
    client.post(block_url(study), form | {"win_bonus-confirmed": "50.00"})
    settings = settings_of(main_block(study))
    assert (settings.win_bonus, settings.model_move_seconds) == (50, 1.5)


@pytest.mark.parametrize("typed", ["1,5", "1.000"])
def test_a_whole_number_has_no_separator(client, study, typed):
    form = form_at(client, block_url(study)) | {"target": typed}
    assert "Enter a whole number" in client.post(block_url(study), form).text


def test_no_form_has_a_number_box_that_would_drop_a_comma(client, study, make_play, make_watch):
    urls = [block_url(row) for row in (study, make_play(), make_watch())]
    urls += [study.settings_url, block_url(study, "quiz")]
    for url in [*urls, PAGES, "/admin/modeling/run/add/", "/admin/analysis/search/add/"]:
        page = client.get(url).text
        assert 'inputmode="numeric"' in page
        assert 'type="number"' not in page


def test_matches_and_inventions_have_a_tab_in_their_study(client, study, make_play):
    inventions = "/admin/studies/pilot/inventions/"
    matches = "/admin/play/match/?study=live"
    assert f'href="{inventions}"' in client.get(PAGES).text
    assert f'href="{matches}"' in client.get(make_play().get_absolute_url()).text
    assert client.get(inventions).status_code == client.get(matches).status_code == 200


def test_only_owner_and_members_see_a_study(client, study, researcher):
    person = Person(study).join().finish().row
    other = User.objects.create_user("second", is_staff=True)
    other.groups.set(researcher.groups.all())
    client.force_login(other)
    pages = [PAGES + page for page in ("", "design/", "texts/", "results/", "data/")]
    pages += [
        study.settings_url,
        block_url(study),
        f"/admin/experiments/participant/{person.pk}/change/",
    ]
    lists = ["", "experiments/study/", "experiments/participant/", "rating/createdgame/"]

    def visible():
        named = [re.search(f"pilot|{person}", client.get(f"/admin/{at}").text) for at in lists]
        return {client.get(page).status_code == 200 for page in pages} | set(map(bool, named))

    assert visible() == {False}
    assert client.post(f"{PAGES}close/").status_code == 404
    study.members.add(other)
    assert visible() == {True}

    other.groups.clear()
    other.user_permissions.add(Permission.objects.get(codename="view_rating_study"))
    assert (client.get(PAGES).status_code, client.post(f"{PAGES}close/").status_code) == (200, 403)


def test_texts_are_saved_after_a_colleague_has_changed_the_short_name(study, paymaster):
    url = "/admin/studies/pilot/texts/"
    form = form_at(paymaster, url) | {"consent": "Ours."}
    study.slug = "renamed"
    study.save()
    paymaster.post(url, form, follow=True)
    study.refresh_from_db()
    assert study.texts["consent"] == "Ours."
