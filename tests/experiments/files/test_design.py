import io

import pytest

from experiments.design.files import import_design, write_design
from experiments.design.lifecycle import open_study
from experiments.models import Study
from games import InputError
from modeling import parse_agent
from modeling.fits import store_fit
from modeling.models import Fit
from tests.support.fieldwork import ids, on_prolific, upload
from tests.support.games import EAGER
from tests.support.people import Person


def test_each_kind_of_design_comes_back_whole_and_runs(fieldwork, paymaster):
    for study in fieldwork.studies:
        text = paymaster.get(f"/admin/studies/{study.slug}/design.yaml").text
        assert not any(one.code in text for one in study.exits.all())
        saved = text.replace("\n", "\r\n").encode("utf-8-sig")
        assert upload(paymaster, "/admin/import-design/", saved).status_code == 302
        copy = Study.objects.get(slug=f"{study.slug}-2")
        assert (copy.status, copy.owner, copy.frozen_at) == ("draft", study.owner, None)
        assert write_design(copy) == text.replace(f"slug: {study.slug}", f"slug: {copy.slug}")
        open_study(copy)
        assert Person(copy, **ids(1)).join().go_to("quiz").step["items"]
    assert "stimuli:" in text


def test_a_bad_design_is_refused_with_the_cause_and_leaves_nothing(make_watch):
    text = write_design(on_prolific(make_watch(sets=[["3x3, 3"]], matches_per_game=1)))
    for old, new, cause in [
        (text[-300:], "", "cut off|line"),
        ("design: 1", "design: 2", "newer Firstplay"),
        ("kind: watch", "kind: chess", "kind: Select a valid choice"),
        ("target: 20", "target: many", "target: Enter a whole number"),
        ("target: 20", "target: 0", "target: .*greater than or equal to 1"),
        ("target: 20", "target: [20]", "target must be one value"),
        ("target: 20", "taget: 20", "unknown name, 'taget'"),
        ("target: 20", "target: 20\ntarget: 30", r"line \d+: 'target' is given twice"),
        ("target: 20", "target: " + "[" * 900_000, "nested over 10 deep"),
        ("target: 20", "target: &a 20\nmore: *a", "uses an alias"),
        ("target: 20", "target: 20\n" + "#" * 1_000_000, "limit of 1 MB"),
        ("people_only: true", "people_only: perhaps", "must be true or false"),
        ("\nagent: intuitive", "\nagent: oracle", "Bad agent"),
        ("- 3x3, 3", "- 30x3, 3", "Bad game code"),
        ("answer: 2", "answer: 9", "quiz, item .*Give a number"),
        ("  consent:", "  consnet:", "texts has an unknown name"),
        ("reason: withdrew", "reason: completed", "given twice"),
        ("  cells: ", "  cells: 0 0 ", "stimuli, item 1: .*already taken"),
    ]:
        assert old in text
        with pytest.raises(InputError, match=cause):
            import_design(io.BytesIO(text.replace(old, new).encode()), "design", owner=None)
    assert Study.objects.count() == 1


def test_a_design_is_utf8_or_utf16_and_is_never_guessed_at(make_study):
    text = write_design(make_study(title="Игры", opened=False))
    for encoding in ("utf-8", "utf-16"):
        assert import_design(io.BytesIO(text.encode(encoding)), "", owner=None).title == "Игры"
    for data in (text.encode("cp1251"), text.encode().replace(b"title: ", b"title: \xe9")):
        with pytest.raises(InputError, match=r"not plain text in UTF-8 or UTF-16 .*position \d"):
            import_design(io.BytesIO(data), "", owner=None)


def test_a_set_that_names_a_game_twice_is_refused(make_play):
    text = write_design(make_play(sets=[["4x9, 4"]], opened=False))
    repeated = text.replace("  - 4x9, 4\n", "  - 4x9, 4\n  - 4 x 9 4\n")
    with pytest.raises(InputError, match="sets: Set 1 names 4x9, 4 more than once"):
        import_design(io.BytesIO(repeated.encode()), "", owner=None)


def test_choices_are_read_in_any_letter_case(make_play):
    text = write_design(make_play(currency="EUR", opened=False))
    for choice in (
        "kind: play",
        "condition: outcome",
        "currency: EUR",
        "kind: slider",
        "reason: withdrew",
    ):
        name, value = choice.split()
        assert choice in text
        text = text.replace(choice, f"{name} {value.swapcase()}")
    study = import_design(io.BytesIO(text.encode()), "", owner=None)
    assert (study.kind, study.condition, study.currency) == ("play", "outcome", "EUR")
    assert study.questions.filter(kind="slider").exists()


def test_a_design_takes_its_fitted_agent_along(make_study):
    store_fit(EAGER.fit, as_newest=True)
    text = write_design(make_study(agent=str(EAGER), opened=False))
    Fit.objects.all().delete()
    with pytest.raises(InputError, match="weights have been changed"):
        import_design(io.BytesIO(text.replace("line: 5.0", "line: 6.0").encode()), "", owner=None)
    assert parse_agent(import_design(io.BytesIO(text.encode()), "", owner=None).agent) == EAGER
