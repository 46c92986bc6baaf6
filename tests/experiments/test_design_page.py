"""The Design page and its buttons, a block's form, New study and Home."""

import io
from dataclasses import dataclass
from decimal import Decimal

import pytest
import yaml
from django import forms
from django.contrib.auth.models import Permission, User
from django.db import transaction

from experiments.blocks import settings
from experiments.blocks.registry import installed_tasks
from experiments.blocks.task import Games, Task
from experiments.design.files import import_design, write_design
from experiments.models import Participant, Study
from experiments.researchers.history import history_of
from games.models import Game, GameSet
from groundwork.errors import InputError
from groundwork.jobs.models import Job
from tests.support.blocks import main_block, settings_of
from tests.support.designs import playing, questionnaire, rating, watching
from tests.support.forms import block_url, form_at, form_in
from tests.support.people import Person

DESIGN = "/admin/studies/pilot/design/"
PRESET_KEYS = ["quiz", "rating", "invent", "survey"]


@pytest.fixture(autouse=True)
def signed_in(client, researcher):
    client.force_login(researcher)


@pytest.fixture
def draft(make_study):
    return make_study("both", opened=False)


def keys_in(study):
    return [block.key for block in study.blocks.all()]


def shown(client):
    return {"layout": form_at(client, DESIGN)["layout"]}


def press(client, url, form):
    return client.post(url, form, headers={"Referer": DESIGN}, follow=True)


def add(client, task):
    return press(client, f"{DESIGN}add/", shown(client) | {"task": task})


def change(client, url, **typed):
    return client.post(url, form_at(client, url) | typed)


def keep_only_rights(user, *codenames):
    user.groups.clear()
    user.user_permissions.set(Permission.objects.filter(codename__in=codenames))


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


def test_only_an_earlier_block_with_games_lends_them_and_they_replace_the_own(client, draft):
    press(client, f"{block_url(draft)}copy/", shown(client))
    url = block_url(draft, "rating-2")
    assert change(client, url, games_from=draft.blocks.get(key="quiz").pk).status_code == 200
    copy = draft.blocks.get(key="rating-2")
    assert change(client, block_url(draft), games_from=copy.pk).status_code == 200
    change(client, url, games_from=main_block(draft).pk)
    copy.refresh_from_db()
    assert (copy.games_from.key, copy.games.count(), copy.anchors.count()) == ("rating", 0, 0)


def test_games_added_on_a_stale_page_are_not_dropped_in_silence(client, draft):
    add(client, "play")
    url = block_url(draft, "play")
    stale = form_at(client, url) | {"anchors": "4x4, 3"}
    change(client, url, games_from=main_block(draft).pk)
    assert "no games of its own now" in history_of(draft).last().change_message
    assert change(client, url, target=5).status_code == 302
    refused = client.post(url, stale)
    assert "now takes its games from another" in refused.text
    client.post(url, form_in(refused) | {"games_from": ""})
    assert draft.blocks.get(key="play").anchors.get().code == "4x4, 3"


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


def test_games_are_typed_by_code_or_copied_from_a_stored_set(client, draft):
    url = block_url(draft)
    refused = change(client, url, games="6 x 7 4; nonsense")
    assert "Bad game code ”nonsense”" in refused.text.replace("&#x27;", "”")
    assert form_in(refused)["games"] == ["6 x 7 4", "nonsense", ""]
    assert change(client, url, games="6 x 7 4", target="x").status_code == 200
    assert not Game.objects.filter(code="6x7, 4").exists()
    stored = GameSet.objects.get(name="Play set 1")
    change(client, url, games="6 x 7 4; 6x7, 4", stored_sets=[stored.pk])
    assert set(main_block(draft).games.all()) == {Game.of("6x7, 4"), *stored.games.all()}


def test_a_new_game_needs_the_right_to_add_one(client, researcher, draft):
    keep_only_rights(researcher, "change_study")
    assert "may not add games" in change(client, block_url(draft), games="6x7, 4").text


def test_a_stored_set_is_copied_once_and_a_typed_set_is_added(client, make_play):
    study = make_play(opened=False)
    url = block_url(study)
    form = form_at(client, url) | {"stored_sets": [GameSet.objects.get(name="Play set 1").pk]}
    client.post(url, form)
    assert "already has a set" in client.post(url, form).text
    typed = {"sets-TOTAL_FORMS": 3, "sets-2-name": "Mine", "sets-2-games": "3x4, 3; 4x4, 3"}
    change(client, url, **typed, **{"sets-0-DELETE": "on"})
    sizes = {row.name: row.games.count() for row in main_block(study).sets.all()}
    assert sizes == {"Play set 1": 5, "Mine": 2}


def test_two_blocks_cannot_share_a_name(client, draft):
    assert "Another block" in change(client, block_url(draft), key="quiz").text


def test_a_source_is_a_study_that_the_researcher_may_see(client, colleague, make_play, make_watch):
    theirs = make_play(owner=colleague)
    study = make_watch(opened=False, matches_per_game=1)
    assert "Select a valid choice" in change(client, block_url(study), source=theirs.pk).text
    theirs.members.add(study.owner)
    change(client, block_url(study), source=theirs.pk)
    block = main_block(study)
    assert (block.source, block.stimuli.count()) == (theirs, 0)


@dataclass(frozen=True)
class RecallSettings:
    prize: Decimal = settings.amount("Prize for a right board", "0.10")  # noqa: RUF009
    colours: list = settings.setting(  # noqa: RUF009
        ("red",),
        forms.MultipleChoiceField(label="Colours", choices=[("red", "Red"), ("blue", "Blue")]),
    )
    show_seconds: float = settings.number("Seconds shown", 2, least=0, most=9, common=False)


class Recall(Task):
    title = "Recall a board"
    about = "People rebuild a board."
    settings_class = RecallSettings
    games = Games.LIST
    labels = {"recall.title": "Rebuild it"}


def test_a_task_from_another_package_gets_its_form(client, draft, monkeypatch):
    monkeypatch.setitem(installed_tasks(), "recall", Recall)
    assert "People rebuild a board." in client.get(DESIGN).text
    page = add(client, "recall").text
    assert page.index("Prize for") < page.index("More settings") < page.index("Seconds shown")
    url = block_url(draft, "recall")
    assert "unusually large" in change(client, url, prize="25").text
    typed = {"colours": ["red", "blue"], "games": "3x3, 3", "texts-recall.title": "Go"}
    change(client, url, prize="0,25", show_seconds="1,5", **typed)
    block = draft.blocks.get(key="recall")
    assert settings_of(block) == RecallSettings(Decimal("0.25"), ["blue", "red"], 1.5)
    assert (block.games.get().code, block.texts) == ("3x3, 3", {"recall.title": "Go"})
    assert "Blue, Red" in client.get(DESIGN).text


@pytest.mark.parametrize(
    ("preset", "keys"),
    [("play", ["quiz", "play", "survey"]), ("watch", ["quiz", "watch", "survey"]), ("empty", [])],
)
def test_a_preset_makes_one_study_however_often_it_is_sent(client, preset, keys):
    url = f"/admin/new-study/{preset}/"
    form = form_at(client, url) | {"title": "Pilot", "recruiter": "prolific"}
    assert client.post(url, form, follow=True).redirect_chain == [(DESIGN, 302)]
    assert "already exists" in client.post(url, form).text
    study = Study.objects.get()
    assert (keys_in(study), study.recruiter) == (keys, "prolific")
    for page in ("", "texts/", "recruit/", "pay/"):
        assert client.get(study.get_absolute_url() + page).status_code == 200


def test_home_shows_tools_and_only_a_superuser_sees_accounts(client):
    page = client.get("/admin/").text
    for path in ("new-study", "games/gameset", "modeling/job", "modeling/run", "analysis/search"):
        assert f'href="/admin/{path}/"' in page
    assert "/admin/auth/" not in page
    User.objects.update(is_superuser=True)
    page = client.get("/admin/").text
    assert 'href="/admin/auth/user/"' in page
    assert 'href="/admin/auth/group/"' in page
    assert ">knox<" not in page.lower()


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


@pytest.mark.slow
@pytest.mark.parametrize("junk", ["a\0b", "9" * 30, "-1"])
def test_junk_in_any_field_is_refused_or_saved_as_text(client, make_play, junk):
    study = make_play(opened=False)
    for url in (block_url(study), block_url(study, "quiz"), "/admin/new-study/watch/"):
        form = form_at(client, url) | {"games_from": "", "source": ""}
        names = [name for name in form if not name.startswith(("texts-", "items-1", "items-2"))]
        for name in [*names, "stored_sets"]:
            with transaction.atomic():
                assert client.post(url, form | {name: junk}).status_code in (200, 302), name
                transaction.set_rollback(True)
    missing = f"{study.get_absolute_url()}design/blocks/{'9' * 30}/"
    assert "has been removed" in client.get(missing, follow=True).text


@pytest.mark.parametrize(("later", "field"), [(rating, "games"), (playing, "sets-0-games")])
def test_a_stale_list_or_set_of_games_stops_the_save(client, make_blocks, later, field):
    study = make_blocks(rating("before"), later("after"), opened=False)
    url = block_url(study, "after")
    stale = form_at(client, url) | {field: ["3x3, 3", "4x4, 3"]}
    change(client, url, games_from=study.blocks.get(key="before").pk)
    assert "now takes its games from another" in client.post(url, stale).text
    assert "4x4" not in history_of(study).last().change_message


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


def test_home_offers_a_preset_only_to_those_who_may_use_one(client, researcher):
    assert "A preset" in client.get("/admin/").text
    keep_only_rights(researcher, "view_study")
    assert "A preset" not in client.get("/admin/").text


def test_home_says_while_a_studys_jobs_are_running(client, study):
    study.jobs.create(kind="export", title="An export")
    assert "Its jobs are still running" in client.get("/admin/").text
    Job.objects.update(status=Job.Status.DONE)
    assert "Its jobs are still running" not in client.get("/admin/").text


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


def test_a_frozen_study_offers_only_the_targets_that_apply(client, make_blocks):
    study = make_blocks(rating("before"), rating("after", games_from="before"))
    Person(study).join()
    assert client.get("/admin/studies/mixed/design/").text.count("Change the target") == 1
    assert "target" in form_at(client, block_url(study, "before"))
    assert "target" not in form_at(client, block_url(study, "after"))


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


def test_swapped_names_are_refused_with_what_to_do(client, draft, make_blocks):
    url = block_url(draft, "survey")
    form = form_at(client, url)
    swapped = {"items-0-key": form["items-1-key"], "items-1-key": form["items-0-key"]}
    assert "To swap or reuse a key" in client.post(url, form | swapped).text
    study = make_blocks(playing(sets={"A": ["3x3, 3"], "B": ["3x4, 3"]}), opened=False)
    refused = change(client, block_url(study), **{"sets-0-name": "B", "sets-1-name": "A"})
    assert "To swap or reuse a name" in refused.text


def test_every_bad_code_is_reported_once(client, draft):
    refused = change(client, block_url(draft), games="chess; 3x3, 3; draughts")
    first, second = refused.context["page"].form.errors["games"]
    assert (first.count("chess"), second.count("draughts")) == (1, 1)


def test_an_unknown_placeholder_is_saved_with_a_warning(client, draft):
    texts = f"{draft.get_absolute_url()}texts/"
    for url, name in [(texts, "consent"), (block_url(draft), "texts-instructions.fun")]:
        page = press(client, url, form_at(client, url) | {name: "{minutes} {nope}"}).text
        assert page.count("stands for nothing") == 1
        assert "{nope} stands for nothing" in page
