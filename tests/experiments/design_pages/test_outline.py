"""The Design page and its buttons, and what a study's other pages say of its blocks."""

import io

import pytest
import yaml

from experiments.blocks.registry import installed_tasks
from experiments.design.files import import_design, write_design
from experiments.models import Participant, Study
from experiments.researchers.history import history_of
from groundwork.errors import InputError
from tests.support.blocks import main_block, settings_of
from tests.support.design_pages import (
    DESIGN,
    PRESET_KEYS,
    add,
    change,
    keep_only_rights,
    keys_in,
    press,
    shown,
)
from tests.support.designs import playing, questionnaire, rating, watching
from tests.support.forms import block_url, form_at
from tests.support.people import Person


def test_the_page_shows_the_study_as_people_meet_it(client):
    client.post("/admin/new-study/rating/", {"title": "Pilot", "ask": "fun"})
    page = client.get(DESIGN).text
    headings = [
        "Consent",
        "Quiz",
        "Rate games",
        "Invent a game",
        "Questionnaire",
        "Debrief",
        "Exits",
    ]
    places = [page.index(f"<h2>{heading}") for heading in headings]
    assert places == sorted(places)
    assert page.count("<svg xmlns") >= 121
    for words in (
        "How fun the game is",
        "Each person meets 11 games",
        "108 more",
        "25 minutes</a>",
    ):
        assert words in page


def test_a_block_shows_its_problems_and_cannot_be_previewed(client, draft):
    add(client, "page")
    assert "It has no text." in client.get(DESIGN).text
    refused = press(client, f"{block_url(draft, 'page')}preview/", {})
    assert "The block cannot run" in refused.text
    assert not Participant.objects.exists()


@pytest.mark.parametrize("task", list(installed_tasks()))
def test_every_task_can_be_added_saved_copied_and_removed(client, draft, task):
    url = add(client, task).redirect_chain[-1][0]
    assert change(client, url, key="new").status_code == 302
    press(client, f"{url}copy/", shown(client))
    assert keys_in(draft) == [*PRESET_KEYS, "new", "new-2"]
    assert "Remove the block “new”?" in client.get(f"{url}remove/").text
    press(client, f"{url}remove/", {})
    assert keys_in(draft) == [*PRESET_KEYS, "new-2"]
    assert history_of(draft).count() == 4


@pytest.mark.parametrize(
    ("button", "form", "keys"),
    [
        ("copy/", {}, ["quiz", "rating", "rating-2", "invent", "survey"]),
        ("move/", {"direction": "down"}, ["quiz", "invent", "rating", "survey"]),
        ("move/", {"direction": "up"}, ["rating", "quiz", "invent", "survey"]),
        ("remove/", {}, ["quiz", "invent", "survey"]),
        ("add", {"task": "page"}, [*PRESET_KEYS, "page"]),
    ],
)
def test_a_button_pressed_twice_acts_once(client, draft, button, form, keys):
    url = f"{DESIGN}add/" if button == "add" else block_url(draft) + button
    form = form | shown(client)
    press(client, url, form)
    again = press(client, url, form)
    assert "list of blocks has changed" in again.text or "has been removed" in again.text
    assert keys_in(draft) == keys
    assert history_of(draft).count() == 1


def test_a_block_stays_after_the_one_that_lends_it_games(client, draft):
    add(client, "play")
    play = block_url(draft, "play")
    change(client, play, games_from=draft.blocks.get(key="rating").pk)
    for _ in range(3):
        page = press(client, f"{play}move/", shown(client) | {"direction": "up"})
    assert "must come after it" in page.text
    assert "Change that first" in press(client, f"{block_url(draft, 'rating')}remove/", {}).text
    assert keys_in(draft) == ["quiz", "rating", "play", "invent", "survey"]


def test_a_new_block_of_an_open_study_is_left_out_until_it_can_run(client, study):
    assert "left out until" in add(client, "page").text
    url = block_url(study, "page")
    assert "It has no text" in change(client, url, skip=[]).text
    assert change(client, url, skip=[], text="Hello").status_code == 302
    assert not study.blocks.get(key="page").skip


def test_a_preview_goes_straight_into_the_block_even_when_frozen(client, make_study):
    study = make_study("both")
    form = shown(client)
    Person(study).join()
    page = client.get(DESIGN).text
    assert "Add a block" not in page
    assert "Move down" not in page
    assert "frozen" in press(client, f"{block_url(study)}copy/", form).text
    response = client.post(f"{block_url(study, 'invent')}preview/", {"arm": "fun"})
    preview = Participant.objects.get(kind="preview")
    assert (response.url, preview.condition) == (preview.path, "fun")
    assert preview.steps.first().name == "create"
    assert "no longer" in press(client, f"{block_url(study)}preview/", {"arm": "x"}).text


def test_a_viewer_can_preview_and_change_nothing(client, researcher, draft):
    form = shown(client) | {"task": "page", "direction": "up"}
    keep_only_rights(researcher, "view_study")
    url = block_url(draft)
    page = client.get(DESIGN).text
    assert [part for part in ("add/", "copy/", "move/", "remove/") if part in page] == []
    assert "Save" not in client.get(url).text
    assert set(form_at(client, url)) <= {"csrfmiddlewaretoken", "_study", "_shown"}
    for target in (f"{DESIGN}add/", url, f"{url}copy/", f"{url}move/", f"{url}remove/"):
        assert client.post(target, form).status_code == 403
    assert client.post(f"{url}preview/").url == Participant.objects.get().path


def test_a_right_for_one_kind_cannot_make_another(client, researcher, draft):
    add(client, "play")
    change(client, block_url(draft, "play"), skip="on")
    keep_only_rights(researcher, "change_rating_study", "add_rating_study")
    assert "Watch and predict" not in client.get(DESIGN).text
    assert "Choose one of the tasks" in add(client, "watch").text
    assert "may not change" in change(client, block_url(draft, "play"), skip=[]).text
    assert "may not change" in change(client, block_url(draft), skip="on").text
    assert "may not change" in press(client, f"{block_url(draft)}remove/", {}).text
    add(client, "page")
    assert (Study.objects.get().kind, keys_in(draft)[-2:]) == ("rating", ["play", "page"])
    assert client.get(draft.settings_url).status_code == 200
    statuses = [client.get(f"/admin/new-study/{name}/").status_code for name in ("rating", "empty")]
    assert statuses == [200, 403]
    assert "Play study" not in client.get("/admin/new-study/").text


def test_an_imported_study_is_only_read(client, draft):
    url = block_url(draft)
    form = form_at(client, url) | shown(client)
    Study.objects.update(citation="Collins et al. (2026)")
    page = client.get(DESIGN).text
    assert "Rate games" in page
    assert "Preview" not in page
    assert "Add a block" not in page
    assert "imported study" in press(client, f"{url}copy/", form).text
    assert "read-only" in client.post(url, form | {"target": 7}).text
    assert (keys_in(draft), settings_of(main_block(draft)).target) == (PRESET_KEYS, 20)


@pytest.mark.parametrize(
    ("block", "fields", "words"),
    [
        (rating(), {}, "finish the block that has the target"),
        (rating(), {"people": 6}, "takes <strong>6 people"),
        (questionnaire(), {}, "no limit"),
    ],
)
def test_recruit_says_what_fills_the_study(client, make_blocks, block, fields, words):
    make_blocks(block, opened=False, **fields)
    assert words in client.get("/admin/studies/mixed/recruit/").text


def test_a_game_put_into_a_design_by_hand_can_be_given_self_play(
    client, researcher, make_blocks, run_jobs
):
    design = yaml.safe_load(write_design(make_blocks(watching(), opened=False)))

    def import_with(games):
        design["blocks"][0]["sets"] = {"Set 1": games}
        file = io.BytesIO(yaml.safe_dump(design).encode())
        return import_design(file, "design.yaml", owner=researcher)

    with pytest.raises(InputError, match=r"item 1 is a match of 3x3, 3.*Delete that item"):
        import_with(["3x4, 3"])
    study = import_with(["3x3, 3", "3x4, 3"])
    given = study.blocks.get().stimuli.get()
    url = study.get_absolute_url()
    assert "Press “Fill with self-play”" in client.get(f"{url}design/").text
    assert "Fill with self-play</button>" in client.get(f"{url}stimuli/").text
    client.post(f"{url}stimuli/fill/")
    waiting = client.get(f"{url}design/").text
    assert "Getting ready" in waiting
    assert "Cannot run" not in waiting
    run_jobs()
    kept, played = study.blocks.get().stimuli.order_by("pk")
    assert (kept, played.game.code) == (given, "3x4, 3")
    assert "Fill with self-play" not in client.get(f"{url}stimuli/").text


def test_cards_show_only_settings_that_have_an_effect(client, make_blocks):
    study = make_blocks(playing(), watching(games_from="play"), opened=False)
    page = client.get("/admin/studies/mixed/design/").text
    assert "<dd>0.50 USD</dd>" in page
    assert "<dd>Model self-play</dd>" in page
    assert "Model opponent" not in page
    change(client, block_url(study, "play"), opponents="model")
    assert "Model opponent" in client.get("/admin/studies/mixed/design/").text


def test_a_block_that_lends_its_games_is_refused_before_the_question(client, make_blocks):
    study = make_blocks(rating("before"), rating("after", games_from="before"), opened=False)
    page = client.get(f"{block_url(study, 'before')}remove/", follow=True).text
    assert "Change that first" in page
    assert "Remove the block" not in page


def test_pages_say_to_reinstall_a_missing_task(client, make_blocks):
    study = make_blocks(rating(), questionnaire())
    Person(study).join()
    study.blocks.filter(key="survey").update(task="gone")
    url = study.get_absolute_url()
    person = f"/admin/experiments/participant/{study.participants.get().pk}/change/"
    for address in (url, f"{url}design/", f"{url}texts/", block_url(study, "survey"), person):
        assert "Install its package again" in client.get(address, follow=True).text
    for tab in ("recruit", "pay", "monitor", "results", "exclusions", "reports", "data"):
        assert client.get(f"{url}{tab}/", follow=True).status_code in (200, 409)
    for address in ("/admin/", study.settings_url):
        assert client.get(address).status_code == 200
