"""A block's form: its games, source, settings and texts."""

from dataclasses import dataclass
from decimal import Decimal

import pytest
from django import forms
from django.db import transaction

from experiments.blocks import settings
from experiments.blocks.registry import installed_tasks
from experiments.blocks.task import Games, Task
from experiments.researchers.history import history_of
from games.codes import parse_code
from games.models import Game, GameSet
from games.modifiers import MODIFIERS, modifiers_in
from tests.support.blocks import main_block, settings_of
from tests.support.design_pages import DESIGN, add, change, keep_only_rights, press, shown
from tests.support.designs import playing, rating
from tests.support.forms import block_url, form_at, form_in
from tests.support.people import Person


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


def test_a_set_without_a_name_is_named_after_its_games(client, make_play):
    study = make_play(opened=False)
    url = block_url(study)
    typed = {"sets-TOTAL_FORMS": 2, "sets-1-name": "", "sets-1-games": "3 x 4 3 g; 4x4, 3"}
    change(client, url, **typed)
    assert main_block(study).sets.get(name="3x4, 3 G; 4x4, 3").games.count() == 2
    again = {"sets-TOTAL_FORMS": 3, "sets-2-name": "", "sets-2-games": "3x4, 3 G; 4x4, 3"}
    assert change(client, url, **again).status_code == 200
    assert main_block(study).sets.count() == 2


def test_every_word_in_the_legend_of_codes_makes_a_game(client, draft):
    page = client.get(block_url(draft))
    games = [parse_code(f"5x5, 4 {words}") for words, _ in page.context["examples"]]
    assert set().union(*map(modifiers_in, games)) == {modifier.name for modifier in MODIFIERS}
    assert "<code>G</code></th><td>Gravity" in page.text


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


def test_a_frozen_study_offers_only_the_targets_that_apply(client, make_blocks):
    study = make_blocks(rating("before"), rating("after", games_from="before"))
    Person(study).join()
    assert client.get("/admin/studies/mixed/design/").text.count("Change the target") == 1
    assert "target" in form_at(client, block_url(study, "before"))
    assert "target" not in form_at(client, block_url(study, "after"))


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
