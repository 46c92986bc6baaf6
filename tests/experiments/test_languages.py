"""A study's language sets every word that a participant gets, and none of a researcher's."""

import re

import pytest
from django.test import Client

from experiments.blocks.texts import all_texts, labels_of, rule_text_in
from experiments.design.files import describe, write_design
from experiments.design.launch import missing_for_launch
from experiments.design.lifecycle import clone_study, open_study
from experiments.design.presets import empty_study
from experiments.models import Study, Trial
from experiments.participation import flow
from experiments.participation.exits import leave, show_exit
from experiments.participation.web.limits import EntryThrottle, PerLinkThrottle
from experiments.recruiting.recruiters import RECRUITERS, use_recruiter
from games import parse_code, rule_text
from groundwork.errors import InputError, Refused
from tests.support.blocks import study_from
from tests.support.designs import rating
from tests.support.forms import form_at
from tests.support.languages import (
    PSEUDO,
    language_file,
    latin_in,
    pseudo,
    pseudo_language,
    run_language_command,
)
from tests.support.people import Person
from tests.support.players import begin, pair_up


@pytest.fixture
def language():
    with pseudo_language() as code:
        yield code


def choose_language(client, study, code):
    form = form_at(client, study.settings_url) | {"language": code}
    response = client.post(study.settings_url, form, follow=True)
    study.refresh_from_db()
    return response.text


def test_a_hand_written_design_gets_the_languages_defaults(make_blocks, researcher):
    study = make_blocks(rating(games=["1x5, 3"], think_seconds=1), language="de")
    person = Person(study).join()
    assert '<html lang="de" dir="ltr">' in person.open_link().text
    assert "von <strong>1 Brettspiel</strong>" in person.step["html"]
    assert "<strong>1 Sekunde</strong>" in person.step["html"]
    rules = person.advance(person.step)["rules"]
    assert rules.startswith("<p>Das Brett hat 1 Zeile und 5 Spalten.</p>\n<p>Wer zuerst 3 eigene")
    assert study.exits.get(reason="completed").message.startswith("Sie haben die Studie")
    for copy in (clone_study(study, owner=researcher), study_from(write_design(study))):
        assert describe(copy) | {"slug": study.slug} == describe(study)
    Study.objects.get(pk=study.pk).save()
    study.language = "es"
    with pytest.raises(Refused, match="frozen"):
        study.save()


def test_english_says_one_game_and_ignores_the_browsers_language(make_blocks, paymaster):
    study = make_blocks(rating())
    assert "<strong>1 board game</strong>" in Person(study).join().step["html"]
    german = make_blocks(rating(), language="de", slug="german")
    Person(german).join().submit(number=9)
    for url in (study.entry_path, german.settings_url, "/admin/", "/nothing/?language=de"):
        page = paymaster.get(url, headers={"Accept-Language": "de"}).text
        assert re.search('<html lang="en(-us)?" dir="ltr">', page), url
    assert "Log out" in paymaster.get(german.settings_url).text


def test_an_unknown_language_is_refused_with_the_known_ones(make_blocks):
    for code in ("German", "de.po/x"):
        with pytest.raises(InputError, match=f"language: '{code}' is not one of .*: en, de, es"):
            make_blocks(rating(), language=code)


@pytest.mark.parametrize("preset", ["rating", "play", "watch"])
def test_a_preset_in_a_language_has_no_english(preset, language, paymaster):
    form = {"title": "Pilot", "ask": "both", "language": language}
    paymaster.post(f"/admin/new-study/{preset}/", form)
    study = Study.objects.get()
    words = [*study.texts.values(), *study.exits.values_list("message", flat=True)]
    for block in study.blocks.all():
        words += block.texts.values()
        for row in block.quiz_items.values_list("prompt", "options", "explanation"):
            words += row
        for row in block.questions.values_list("prompt", "low", "middle", "high"):
            words += row
    assert [text for text in words if text != pseudo(text)] == []
    assert any("still the sample" in line for line in missing_for_launch(study))


def test_changing_the_language_keeps_what_was_reworded(make_study, paymaster):
    study = make_study(opened=False)
    study.texts["debrief"] = "Our own debrief."
    study.save()
    study.exits.filter(reason="full").update(message="We are full.")
    study.blocks.get(key="survey").questions.filter(key="enjoyment").update(low="Never")
    before = describe(study)
    said = choose_language(paymaster, study, "de")
    assert (
        "worded them: debrief; the exit “Study full or closed”; item 2 of block “survey”." in said
    )
    assert study.texts["debrief"] == "Our own debrief."
    assert (
        "Sie spielen gegen niemanden." in study.blocks.get(key="rating").texts["instructions.fun"]
    )
    assert study.blocks.get(key="quiz").quiz_items.first().choices[0].startswith("Ja, nur")
    [warning] = [line for line in missing_for_launch(study) if "German" in line]
    assert "model-translated. Have a speaker check" in warning
    choose_language(paymaster, study, "es")
    assert all_texts(study)["page.continue"] == "Continuar"
    choose_language(paymaster, study, "en")
    assert describe(study) == before


def test_the_launch_check_names_what_would_show_in_english(study):
    relabelled = study_from(write_design(study).replace("language: en", "language: de"))
    assert any("still in English: consent; debrief" in x for x in missing_for_launch(relabelled))
    run_language_command("fr")
    Study.objects.update(language="fr")
    study.refresh_from_db()
    try:
        assert any("no usable French translation" in line for line in missing_for_launch(study))
    finally:
        language_file("fr").unlink()
    with pytest.raises(Refused, match=r"Its language cannot be used\. There is no file .*fr\.po"):
        open_study(study)


def test_a_file_that_breaks_stops_newcomers_and_lets_the_others_finish(language, make_study):
    study = make_study(language=language)
    halfway = Person(study).join()
    language_file(language).write_text("broken")
    assert "cannot run at the moment" in Person(study).consent().json()["detail"]
    assert halfway.finish().row.exit == "completed"


def test_every_kind_of_rule_is_translated_sentence_by_sentence(language):
    study = Study(language=language)
    for code in ("infxinf, 5 L", "4x4, 3 D (P1 2p)", "5x5, 4 L (P2 K3)", "5x5, 4 (P1 HV)"):
        rules = parse_code(code)
        assert rule_text_in(study, rules) == pseudo(rule_text(rules))


def test_a_phone_number_keeps_its_order_from_right_to_left(language, prepared):
    study = empty_study(language=language, contact="+49 30 123", slug="empty")
    assert labels_of(study)["page.contact"].endswith("\u2068+49 30 123\u2069")


def assert_translated(response, status, *names):
    """`names` are those of a request's own parts, which stay as they are."""
    assert response.status_code == status
    if response["Content-Type"] == "application/json":
        said = response.json()["detail"]
    else:
        assert f'<html lang="{PSEUDO}" dir="rtl">' in response.text
        said = response.text.partition("<body>")[2]
    assert re.search("[א-ת]", said)
    assert latin_in(said) == list(names)


def test_refusals_at_the_entry(language, make_study, monkeypatch):
    study = make_study(language=language, opened=False, person_param="id", recruiter="other")
    assert_translated(Person(study, id="a").open_link(), 404)
    open_study(study)
    for link in ({}, {"id": "[id]"}, {"id": "a" * 201}):
        assert_translated(Person(study, **link).open_link(), 400, "id")
    assert_translated(Person(study, preview="old").open_link(), 403)
    assert_translated(Client().get(f"{study.entry_path}more/"), 404)
    person = Person(study, id="a" * 20)
    assert_translated(person.consent(adult=False), 400, "adult")
    assert_translated(person.consent(digest="old"), 409)
    assert_translated(person.enter("return"), 404)
    assert_translated(person.enter("join", key="short"), 400, "key")
    assert_translated(person.join().enter("decline"), 409)
    other = Person(study, id="b")
    other.key = person.key
    assert_translated(other.consent(), 409)

    old_page = f"/p/{person.token}/?language={language}"
    Person(study, id="a" * 20).enter("return")
    assert_translated(Client().get(old_page), 404)
    assert_translated(Client().get(person.api, headers={"Content-Language": language}), 404)
    monkeypatch.setattr(EntryThrottle, "rate", "1/min")
    assert_translated(person.open_link(), 429)


def test_refusals_of_answers(language, make_study, monkeypatch):
    person = Person(make_study(language=language, think_seconds=5)).join()
    assert_translated(person.submit(number=9), 409)
    assert_translated(person.go_to("quiz").submit(pledge=False), 400)
    assert_translated(person.go_to("think").submit(), 409)
    assert_translated(person.post("events/", {"events": []}), 400, "events")
    assert_translated(person.post("events/", {"events": [{"step": 99, "key": "a"}]}), 409)
    assert_translated(person.post("events/", [1]), 400, "list")
    assert_translated(person.client.post(f"{person.api}events/", "{", "application/json"), 400)
    assert_translated(person.client.post(f"{person.api}events/", "a", "a/b"), 415, "a", "b")
    assert_translated(person.client.put(person.api), 405, "PUT")
    assert_translated(person.client.get(f"{person.api}live/"), 409)
    monkeypatch.setattr(PerLinkThrottle, "rate", "1/min")
    assert_translated(person.client.get(person.api), 429)
    monkeypatch.setattr(flow, "find_participant", lambda token: 1 / 0)
    assert_translated(Client(raise_request_exception=False).get(f"/p/{person.token}/"), 500)


def test_a_sweep_stores_translated_rules_and_a_match_refuses_in_the_language(language, make_play):
    match, first, second = begin(pair_up(make_play(language=language)))
    assert not latin_in(" ".join(Trial.objects.values_list("rule_text", flat=True)))
    assert_translated(second.send("move", match=match.pk, number=1, cell=0), 409)
    assert_translated(first.send("move", match=match.pk, number=1, cell=99), 400)
    assert_translated(first.send("accept", match=match.pk, number=1), 409)
    assert_translated(first.submit(), 409)


def test_every_exit_with_every_recruiter(language, make_play):
    study = make_play(language=language, reward="5.25", currency="EUR")
    exits = list(study.exits.values_list("reason", flat=True))
    person = Person(study).join().row
    for recruiter in RECRUITERS.values():
        Study.objects.update(frozen_at=None)
        study.refresh_from_db()
        use_recruiter(study, recruiter)
        for reason in exits:
            assert not latin_in(show_exit(study, reason, None)["html"]), (recruiter, reason)
    Study.objects.update(recruiter="open", language="de")
    person.refresh_from_db()
    leave(person, "completed")
    assert "5,25&nbsp;€" in flow.snapshot(person)["exit"]["html"]
