"""Two tabs on one form, stale buttons, and saves that are refused."""

import pytest
from django.contrib.auth.models import Group, User

from experiments.design.lifecycle import close_study, pause_study
from experiments.models import Decision, Study
from experiments.researchers.history import history_of
from experiments.tasks.rating.models import RatingStudy
from games.models import Game, GameSet
from tests.support.forms import form_at, form_in
from tests.support.people import Person

PAGES = "/admin/studies/pilot/"
TEXTS = f"{PAGES}texts/"


@pytest.fixture(autouse=True)
def signed_in(client, researcher):
    client.force_login(researcher)


def save(client, url, form):
    response = client.post(url, form)
    assert response.status_code == 302, response.context["errors"]


def stored():
    return RatingStudy.objects.get()


def errors_in(response):
    return response.context["adminform"].form.errors


def test_a_stale_settings_page_keeps_what_it_did_not_change(client, study):
    url = study.settings_url
    form = form_at(client, url)
    first = {"reward": "3.50", "seed": 9, "exits-0-message": "Bye", "quiz_items-0-prompt": "Why?"}
    save(client, url, form | first | {"create_game": [], "condition": ""})
    save(client, url, form | {"target": 7, "quiz_items-0-explanation": "Because."})
    study = stored()
    item = study.quiz_items.first()
    assert (str(study.reward), study.seed, study.target) == ("3.50", 9, 7)
    assert (study.create_game, study.condition) == (False, "")
    assert study.exits.first().message == "Bye"
    assert (item.prompt, item.explanation) == ("Why?", "Because.")
    assert history_of(study).last().change_message.count("from “") == 2


@pytest.mark.parametrize("make", ["make_study", "make_play", "make_watch"])
def test_an_untouched_page_changes_nothing(client, request, make):
    study = request.getfixturevalue(make)()
    save(client, study.settings_url, form_at(client, study.settings_url))
    assert history_of(study).get().change_message == "No changes."


def test_a_clash_shows_the_other_value_and_a_second_save_is_deliberate(client, study):
    url = study.settings_url
    form = form_at(client, url)
    save(client, url, form | {"target": 7, "title": "Theirs", "contact": "the lab"})
    mine = form | {"target": 8, "title": "Theirs", "expected_minutes": 9}
    clash = client.post(url, mine)
    assert list(errors_in(clash)) == ["target"]
    assert "changed this to “7”" in errors_in(clash)["target"][0]
    assert client.post(url, mine).status_code == 200  # a reload is not deliberate
    assert (stored().target, stored().expected_minutes) == (7, 25)
    save(client, url, form_in(clash))
    assert (stored().target, stored().expected_minutes, stored().contact) == (8, 9, "the lab")


def test_a_change_made_while_a_clash_is_shown_clashes_again(client, study):
    url = study.settings_url
    form = form_at(client, url)
    Study.objects.update(target=7)
    clash = client.post(url, form | {"target": 8})
    Study.objects.update(target=9)
    assert "changed this to “9”" in client.post(url, form_in(clash)).text


def test_a_page_that_does_not_say_what_it_showed_overwrites_nothing_unasked(client, study):
    form = form_at(client, study.settings_url) | {"_shown": "junk", "target": 7}
    assert list(errors_in(client.post(study.settings_url, form))) == ["target"]
    cleared = client.post(study.settings_url, form | {"condition": ""})
    assert list(errors_in(cleared)) == ["condition", "target"]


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


def test_rows_added_or_deleted_meanwhile_stay_so(client, study):
    form = form_at(client, study.settings_url)
    first, second, *rest = study.quiz_items.all()
    first.delete()
    added = study.quiz_items.create(prompt="New", options="a\nb", answer=1, explanation="As a.")
    save(client, study.settings_url, form | {"quiz_items-1-prompt": "Mine"})
    assert set(study.quiz_items.all()) == {second, added, *rest}
    assert study.quiz_items.get(prompt="Mine") == second


def test_an_edit_of_a_deleted_row_is_kept_and_can_bring_it_back(client, study):
    form = form_at(client, study.settings_url)
    study.quiz_items.first().delete()
    clash = client.post(study.settings_url, form | {"quiz_items-0-prompt": "Mine"})
    assert "Somebody deleted this" in clash.text
    assert study.quiz_items.count() == 3
    save(client, study.settings_url, form_in(clash))
    assert (study.quiz_items.count(), study.quiz_items.first().prompt) == (4, "Mine")


def test_deleting_a_row_that_somebody_has_changed_is_asked_again(client, study):
    form = form_at(client, study.settings_url) | {"quiz_items-0-DELETE": "on"}
    study.quiz_items.filter(pk=study.quiz_items.first().pk).update(prompt="Theirs")
    clash = client.post(study.settings_url, form)
    assert "tick Delete again" in clash.text
    assert form_in(clash)["quiz_items-0-prompt"] == "Theirs"
    save(client, study.settings_url, form_in(clash) | {"quiz_items-0-DELETE": "on"})
    assert study.quiz_items.count() == 3
    save(client, study.settings_url, form)  # both have deleted it
    assert study.quiz_items.count() == 3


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
    form = form_at(client, study.settings_url) | {"games_per_person": 9}
    refused = client.post(study.settings_url, form)
    assert "The study cannot run" in errors_in(refused)["games_per_person"][0]
    refused = client.post(study.settings_url, form | {"exits-0-message": "Bye"})
    assert "The study cannot run" in errors_in(refused)["__all__"][0]
    assert form_in(refused)["exits-0-message"] == "Bye"
    assert (stored().games_per_person, history_of(study).count()) == (2, 0)


def test_a_page_opened_before_the_freeze_saves_only_what_still_may_change(client, study):
    url = study.settings_url
    form = form_at(client, url) | {"target": 7}
    Person(study).join()
    frozen = {"think_seconds": 5, "quiz_items-0-prompt": "Why?", "questions-0-DELETE": "on"}
    for name, value in frozen.items():
        refused = client.post(url, form | {name: value})
        assert f"“{value}”" in errors_in(refused)["__all__"][0]
    assert (stored().think_seconds, stored().target) == (0, 20)
    save(client, url, form_in(refused))
    assert (stored().think_seconds, stored().target) == (0, 7)
    save(client, url, form | {"contact": "the lab"})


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
