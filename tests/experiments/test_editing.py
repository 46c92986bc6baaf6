"""Two tabs on one form, stale buttons, and saves that are refused."""

import re

import pytest
from django.contrib.auth.models import Group, User

from experiments.design.files import write_design
from experiments.design.lifecycle import close_study, pause_study
from experiments.models import Decision, Study
from experiments.researchers.history import history_of
from games.models import Game, GameSet
from tests.support.blocks import change_settings, main_block, settings_of
from tests.support.forms import block_url, form_at, form_in
from tests.support.people import Person

PAGES = "/admin/studies/pilot/"
TEXTS = f"{PAGES}texts/"


@pytest.fixture(autouse=True)
def signed_in(client, researcher):
    client.force_login(researcher)


def save(client, url, form):
    response = client.post(url, form)
    assert response.status_code == 302, re.findall("errorlist.*", response.text)


def stored():
    return Study.objects.get()


def errors_in(response):
    page = response.context["page" if "page" in response.context else "adminform"]
    return page.form.errors


def stored_settings():
    return settings_of(main_block(stored()))


@pytest.fixture
def quiz(study):
    return study.blocks.get(key="quiz")


@pytest.fixture
def quiz_url(study):
    return block_url(study, "quiz")


def test_a_stale_settings_page_keeps_what_it_did_not_change(client, study):
    url = study.settings_url
    form = form_at(client, url)
    save(client, url, form | {"reward": "3.50", "seed": 9, "exits-0-message": "Bye"})
    save(client, url, form | {"people": 7})
    study = stored()
    assert (str(study.reward), study.seed, study.people) == ("3.50", 9, 7)
    assert study.exits.first().message == "Bye"
    assert history_of(study).last().change_message.count("from “") == 1


def test_so_does_a_stale_page_of_a_block(client, study):
    url = block_url(study)
    form = form_at(client, url)
    first = {"ask": "fun", "instructions": [], "texts-instructions.fun": "Ours"}
    save(client, url, form | first | {"games": [*form["games"][1:], "7x7, 4"]})
    save(client, url, form | {"target": 7, "games": [*form["games"], "5x5, 4"]})
    settings = stored_settings()
    assert (settings.ask, settings.instructions, settings.target) == ("fun", False, 7)
    block = main_block(study)
    assert block.texts["instructions.fun"] == "Ours"
    codes = {game.code for game in block.games.all()}
    assert codes == {*form["games"][1:], "7x7, 4", "5x5, 4"} - {""}
    assert history_of(study).last().change_message == (
        "Block “rating”: games: added 5x5, 4. target: from “20” to “7”."
    )


def test_two_people_edit_one_item(client, quiz, quiz_url):
    form = form_at(client, quiz_url)
    save(client, quiz_url, form | {"items-0-prompt": "Why?"})
    save(client, quiz_url, form | {"items-0-explanation": "Because."})
    item = quiz.quiz_items.first()
    assert (item.prompt, item.explanation) == ("Why?", "Because.")


@pytest.mark.parametrize("make", ["make_study", "make_play", "make_watch"])
def test_an_untouched_page_changes_nothing(client, request, make):
    study = request.getfixturevalue(make)()
    design = write_design(study)
    keys = [block.key for block in study.blocks.all()]
    for url in [study.settings_url, *(block_url(study, key) for key in keys)]:
        save(client, url, form_at(client, url))
    expected = ["No changes.", *(f"Block “{key}”: No changes." for key in keys)]
    assert [entry.change_message for entry in history_of(study)] == expected
    assert write_design(stored()) == design


def test_a_clash_shows_the_other_value_and_a_second_save_is_deliberate(client, study):
    url = study.settings_url
    form = form_at(client, url)
    save(client, url, form | {"people": 7, "title": "Theirs", "contact": "the lab"})
    mine = form | {"people": 8, "title": "Theirs", "expected_minutes": 9}
    clash = client.post(url, mine)
    assert list(errors_in(clash)) == ["people"]
    assert "changed this to “7”" in errors_in(clash)["people"][0]
    assert client.post(url, mine).status_code == 200  # a reload is not deliberate
    assert (stored().people, stored().expected_minutes) == (7, 25)
    save(client, url, form_in(clash))
    assert (stored().people, stored().expected_minutes, stored().contact) == (8, 9, "the lab")


def test_a_change_made_while_a_clash_is_shown_clashes_again(client, study):
    url = block_url(study)
    form = form_at(client, url)
    change_settings(main_block(study), target=7)
    clash = client.post(url, form | {"target": 8})
    change_settings(main_block(study), target=9)
    clash = client.post(url, form_in(clash))
    assert "changed this to “9”" in clash.text
    save(client, url, form_in(clash))
    assert stored_settings().target == 8


def test_a_page_that_does_not_say_what_it_showed_overwrites_nothing_unasked(client, study):
    url = block_url(study)
    form = form_at(client, url) | {"_shown": "junk", "target": 7}
    assert list(errors_in(client.post(url, form))) == ["target"]
    cleared = client.post(url, form | {"games_per_person": ""})
    assert list(errors_in(cleared)) == ["games_per_person", "target"]


def test_two_peoples_choices_of_games_both_count(client):
    game_set = GameSet.objects.create(name="Ours")
    game_set.games.set([1, 2, 3])
    url = f"/admin/games/gameset/{game_set.pk}/change/"
    form = form_at(client, url)
    save(client, url, form | {"games": [2, 3, 4], "name": "Renamed"})
    save(client, url, form | {"games": [1, 2, 5]})
    assert [game.pk for game in GameSet.objects.get(name="Renamed").games.all()] == [2, 4, 5]


def test_a_stale_page_does_not_give_back_rights(client, researcher, colleague):
    User.objects.filter(pk=researcher.pk).update(is_superuser=True)
    url = f"/admin/auth/user/{colleague.pk}/change/"
    form = form_at(client, url)
    colleague.groups.remove(Group.objects.get(name="Recruiter ids"))
    User.objects.filter(pk=colleague.pk).update(is_active=False)
    save(client, url, form | {"email": "second@example.org"})
    colleague.refresh_from_db()
    assert (colleague.email, colleague.is_active) == ("second@example.org", False)
    assert colleague.groups.get().name == "Researchers"


def test_rows_added_or_deleted_meanwhile_stay_so(client, quiz, quiz_url):
    form = form_at(client, quiz_url)
    first, second, *rest = quiz.quiz_items.all()
    first.delete()
    added = quiz.quiz_items.create(prompt="New", options="a\nb", answer=1, explanation="As a.")
    save(client, quiz_url, form | {"items-1-prompt": "Mine"})
    assert set(quiz.quiz_items.all()) == {second, added, *rest}
    assert quiz.quiz_items.get(prompt="Mine") == second


def test_an_edit_of_a_deleted_row_is_kept_and_can_bring_it_back(client, quiz, quiz_url):
    form = form_at(client, quiz_url)
    quiz.quiz_items.first().delete()
    clash = client.post(quiz_url, form | {"items-0-prompt": "Mine"})
    assert "Somebody deleted this" in clash.text
    assert quiz.quiz_items.count() == 3
    save(client, quiz_url, form_in(clash))
    assert (quiz.quiz_items.count(), quiz.quiz_items.first().prompt) == (4, "Mine")


def test_deleting_a_row_that_somebody_has_changed_is_asked_again(client, quiz, quiz_url):
    form = form_at(client, quiz_url) | {"items-0-DELETE": "on"}
    quiz.quiz_items.filter(pk=quiz.quiz_items.first().pk).update(prompt="Theirs")
    clash = client.post(quiz_url, form)
    assert "tick Delete again" in clash.text
    assert form_in(clash)["items-0-prompt"] == "Theirs"
    save(client, quiz_url, form_in(clash) | {"items-0-DELETE": "on"})
    assert quiz.quiz_items.count() == 3
    save(client, quiz_url, form)  # both have deleted it
    assert quiz.quiz_items.count() == 3


def test_a_clash_in_a_row_is_shown_at_its_field(client, study):
    form = form_at(client, study.settings_url)
    study.exits.update(message="Theirs")
    clash = client.post(study.settings_url, form | {"exits-1-message": "Mine"})
    exits = clash.context["inline_admin_formsets"][-1].formset
    assert [list(errors) for errors in exits.errors[:3]] == [[], ["message"], []]
    save(client, study.settings_url, form_in(clash))
    assert [row.message for row in study.exits.all()[:3]] == ["Theirs", "Mine", "Theirs"]


def test_a_stale_texts_page_keeps_the_consent_form(client, study):
    form = form_at(client, TEXTS)
    client.post(TEXTS, form | {"consent": "Ours.\r\n\r\nApproved."})
    client.post(TEXTS, form | {"debrief": "Bye"})
    assert (stored().texts["consent"], stored().texts["debrief"]) == ("Ours.\n\nApproved.", "Bye")
    clash = client.post(TEXTS, form | {"debrief": "Farewell"})
    assert "“Bye”" in clash.context["form"].errors["debrief"][0]
    assert 'href="#debrief-label"' in clash.text
    client.post(TEXTS, form_in(clash))
    assert stored().texts["consent"] == "Ours.\n\nApproved."
    assert stored().texts["debrief"] == "Farewell"


def test_an_edit_that_would_break_an_open_study_is_refused_at_its_field(client, study):
    url = block_url(study)
    form = form_at(client, url) | {"games_per_person": 9}
    refused = client.post(url, form)
    assert "The study cannot run" in errors_in(refused)["games_per_person"][0]
    refused = client.post(url, form | {"texts-instructions.fun": "Ours"})
    assert "The study cannot run" in errors_in(refused)["__all__"][0]
    assert form_in(refused)["texts-instructions.fun"] == "Ours"
    assert (stored_settings().games_per_person, history_of(study).count()) == (2, 0)


def test_so_is_one_on_the_settings_page(client, make_play):
    study = make_play(lobby_seconds=600)
    form = form_at(client, study.settings_url) | {"idle_minutes": 5}
    refused = client.post(study.settings_url, form)
    assert "The study cannot run" in errors_in(refused)["idle_minutes"][0]
    assert stored().idle_minutes == 30


def test_a_page_opened_before_the_freeze_saves_only_what_still_may_change(client, study):
    url = block_url(study)
    form = form_at(client, url) | {"target": 7}
    Person(study).join()
    for name, value in {"think_seconds": 5, "texts-instructions.fun": "Ours"}.items():
        refused = client.post(url, form | {name: value})
        assert f"“{value}”" in errors_in(refused)["__all__"][0]
    refused_setting = client.post(url, form | {"think_seconds": 5})
    assert "Least seconds to think" in errors_in(refused_setting)["__all__"][0]
    assert (stored_settings().think_seconds, stored_settings().target) == (0, 20)
    save(client, url, form_in(refused))
    assert (stored_settings().think_seconds, stored_settings().target) == (0, 7)


def test_items_and_settings_typed_before_the_freeze_are_shown_and_not_saved(
    client, study, quiz_url
):
    typed = [
        (quiz_url, "items-0-prompt", "Why?"),
        (quiz_url, "items-0-DELETE", "on"),
        (study.settings_url, "seed", "77"),
    ]
    forms = {url: form_at(client, url) for url, _, _ in typed}
    design = write_design(study)
    Person(study).join()
    for url, name, value in typed:
        refused = client.post(url, forms[url] | {name: value})
        assert f"“{value}”" in errors_in(refused)["__all__"][0]
    assert write_design(stored()) == design
    save(client, study.settings_url, forms[study.settings_url] | {"contact": "the lab"})


def test_texts_typed_before_the_freeze_stay_on_the_page(client, study):
    form = form_at(client, TEXTS) | {"debrief": "Bye"}
    Person(study).join()
    refused = client.post(TEXTS, form)
    assert "frozen" in refused.context["form"].errors["debrief"][0]
    assert form_in(refused)["debrief"] == "Bye" != stored().texts["debrief"]


def test_a_refused_run_keeps_its_input(client):
    url = "/admin/modeling/run/add/"
    game = Game.objects.first()
    form = form_at(client, url) | {"title": "Mine", "agents": "nobody", "games": [game.pk]}
    refused = client.post(url, form)
    assert "nobody" in errors_in(refused)["agents"][0]
    assert form_in(refused)["title"] == "Mine"


def test_a_refused_name_for_a_searchs_games_stays_in_its_field(client, run_jobs):
    url = "/admin/analysis/search/add/"
    small = {"title": "Small", "rows": "3", "columns": "3", "k": "3", "games": 1, "n": 10}
    results = client.post(url, form_at(client, url) | small).url
    run_jobs()
    refused = client.post(results, {"name": "Play set 1"})
    assert "already a set named" in refused.text
    assert form_in(refused)["name"] == "Play set 1"


@pytest.mark.parametrize(("before", "button"), [(None, "pause"), (pause_study, "open")])
def test_a_stale_button_does_not_revive_a_closed_study(client, study, before, button):
    if before:
        before(study)
    monitor = f"{PAGES}monitor/"
    form = form_at(client, monitor)
    close_study(study)
    page = client.post(f"{PAGES}{button}/", form, headers={"Referer": monitor}, follow=True)
    assert page.redirect_chain == [(monitor, 302)]
    assert "has become closed" in page.text
    assert stored().status == "closed"


def test_a_script_cannot_pause_a_closed_study_but_can_open_it(client, study):
    close_study(study)
    assert client.post("/api/v1/studies/pilot/pause/").status_code == 409
    assert client.post("/api/v1/studies/pilot/open/").json()["status"] == "open"


def test_a_decision_does_not_replace_one_that_its_page_did_not_show(client, study):
    person = Person(study).join().row
    url = f"{PAGES}exclusions/"
    form = form_at(client, url) | {"participant": person.pseudonym}
    client.post(url, form | {"verdict": "exclude", "note": "A bot."})
    clash = client.post(url, form | {"verdict": "keep", "note": "Sound."})
    assert "“exclude: A bot.”" in clash.context["form"].errors["verdict"][0]
    assert Decision.objects.get().verdict == "exclude"
    client.post(url, form_in(clash))
    assert Decision.objects.get().note == "Sound."
