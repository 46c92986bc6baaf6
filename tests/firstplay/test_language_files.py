"""The shipped catalogues, and the files that researchers write."""

import ast
import re

import pytest
from django.conf import settings
from django.core.management import CommandError
from django.utils.translation import gettext

from experiments.design.messages import all_messages, untranslated
from groundwork.languages.catalogues import catalogue_of, languages, speaking, translate
from groundwork.languages.files import read_catalog
from groundwork.languages.formats import fill, has_a_broken_plural, without_plurals
from tests.support.installation import ROOT
from tests.support.languages import language_file, run_language_command

SHIPPED = settings.LANGUAGE_FOLDERS[0]
HEADER = 'msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=(n > 1);\\n"\n\n'
STEP = "Step %(number)s has not begun."
TITLE = "Game {number} of {count}"


@pytest.fixture(autouse=True)
def _no_files_left():
    language_file("fr").parent.mkdir(exist_ok=True)
    yield
    for path in language_file("fr").parent.iterdir():
        path.unlink()


def write_french(english, french, encoding="utf-8"):
    language_file("fr").write_bytes(
        f'{HEADER}msgid "{english}"\nmsgstr "{french}"\n'.encode(encoding)
    )


@pytest.mark.parametrize("code", ["de", "es"])
def test_a_shipped_language_has_every_message_with_its_placeholders(code):
    catalogue = catalogue_of(code)
    assert (catalogue.error, catalogue.faults, untranslated(code)) == ("", [], [])
    assert catalogue.is_by_a_model
    messages = [message for message in read_catalog(SHIPPED / f"{code}.po", code) if message.id]
    assert {message.id for message in messages} == set(all_messages())
    for message in messages:
        for mark in ("**", "\\n", ", plural,"):  # a translation may need more plurals, never fewer
            assert repr(message.string).count(mark) >= repr(message.id).count(mark), message.id


def test_no_compiled_file_exists_and_an_edit_counts_at_once():
    assert sorted(path.name for path in SHIPPED.iterdir()) == ["de.po", "es.po"]
    for french in ("Continuer", "Suivant"):
        write_french("Continue", french)
        assert translate("Continue", "fr") == french
    assert [path.name for path in language_file("fr").parent.iterdir()] == ["fr.po"]


def test_no_refusal_of_a_participant_is_left_unmarked():
    for_researchers = ["This pair has no match left to stop."]
    paths = [
        *ROOT.glob("experiments/participation/**/*.py"),
        ROOT / "experiments/blocks/answers.py",
    ]
    names = ("screens", "actions", "referee", "lobby", "pairs", "consumer", "clicks", "scratchpad")
    paths += [path for name in names for path in ROOT.glob(f"experiments/**/{name}.py")]
    paths.remove(ROOT / "experiments/participation/simulated.py")
    unmarked = []
    for node in (node for path in paths for node in ast.walk(ast.parse(path.read_text()))):
        is_refusal = isinstance(node, ast.Call) and re.search(
            "Refused|InputError|UnknownLink|Forbidden|TooOften|ValidationError|IllegalMove",
            getattr(node.func, "id", "") or getattr(node.func, "attr", ""),
        )
        if is_refusal and node.args and isinstance(node.args[0], ast.Constant | ast.JoinedStr):
            words = ast.unparse(node.args[0])
            if re.search("[a-z] [a-z]", words):
                unmarked.append(words.strip("'"))
    assert unmarked == for_researchers


def test_the_command_adds_a_language_and_keeps_what_is_translated():
    assert "fr" not in languages()
    assert f"French: 0 of {len(all_messages())} messages" in run_language_command("FR")
    assert languages() == ["en", "de", "es", "fr"]
    write_french("Continue", "Continuer")
    assert "French: 1 of" in run_language_command("fr")
    assert f'msgid "{TITLE}"' in language_file("fr").read_text()
    assert [translate(word, "fr") for word in ("Continue", TITLE)] == ["Continuer", TITLE]


def test_a_speaker_corrects_a_copy_of_a_shipped_language():
    run_language_command("de")
    text = language_file("de").read_text()
    text = text.replace('msgstr "Weiter"', 'msgstr "Fortfahren"')
    language_file("de").write_text(re.sub(r"Last-Translator: [^\\]*", "Last-Translator: Eva", text))
    assert translate("Continue", "de") == "Fortfahren"
    assert not catalogue_of("de").is_by_a_model


@pytest.mark.parametrize("code", ["french", "../de", "xx", "", "en"])
def test_a_wrong_code_is_refused(code):
    with pytest.raises(CommandError, match=r"not the code of a language|English needs no file"):
        run_language_command(code)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_however_it_was_saved(encoding):
    write_french("Reset", "Réinitialiser à zéro", encoding)
    assert translate("Reset", "fr") == "Réinitialiser à zéro"


@pytest.mark.parametrize(
    ("english", "french", "fault"),
    [
        (TITLE, "Jeu {numéro} sur {count}", "The English has no {numéro}"),
        (TITLE, "Jeu {number}", "lacks {count}"),
        (TITLE, "Jeu {number} sur {count}}", "stray brace"),
        (TITLE, "{number} sur {count, plural, one {# jeu}}", "plural that is incomplete"),
        (STEP, "Étape %(number)", "lacks %(number)s"),
        (STEP, "Étape %(number)s à 100 %", "per cent"),
        ('Method \\"{method}\\" not allowed.', "{method, plural, other {#}}", "not possible here"),
    ],
)
def test_a_faulty_translation_is_named_and_never_shown(english, french, fault):
    write_french(english, french)
    assert catalogue_of("fr").translated == set()
    with speaking("fr"):
        assert gettext(TITLE) + gettext(STEP) == TITLE + STEP
    [found] = catalogue_of("fr").faults
    assert "fr.po, line 4: " in found
    assert fault in found


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (f'{HEADER}msgid "Finish"\nmsgstr "Termin', "line 5: .* is no line of a .po file"),
        (f'{HEADER}msgid "Finish"\nmsgstr "Le "mot""', "line 5: .* is no line of a .po file"),
        (f'{HEADER}msgid "Finish"\nmsgtsr "Terminer"', "line 5: "),
        (HEADER.replace("n > 1", "x >") + 'msgid "Finish"\nmsgstr "Fin"', "Plural-Forms"),
        ("", "has no messages"),
    ],
)
def test_a_broken_file_is_refused_with_its_line(text, error):
    language_file("fr").write_text(text)
    assert re.search(error, catalogue_of("fr").error)
    with pytest.raises(CommandError, match=error):
        run_language_command("fr")
    if "Plural" not in error:
        assert language_file("fr").read_text() == text


def test_plurals_and_numbers_follow_the_language():
    games = "{n, plural, one {# gra} few {# gry} many {# gier} other {# gry}}"
    shown = [fill(games, {"n": n}, "pl") for n in (1, 2, 5, 22, 1.5)]
    assert shown == ["1 gra", "2 gry", "5 gier", "22 gry", "1,5 gry"]
    assert fill("{n} {m} {a b} {n, plural", {"n": 1500}) == "1500 {m} {a b} {n, plural"
    assert without_plurals(games) == "{n} gry"
    assert (has_a_broken_plural(games), has_a_broken_plural(games[:-1])) == (False, True)
