import io

import pytest
from django.contrib.auth.models import Permission

from experiments.blocks.checks import problems_of
from experiments.blocks.factors import conditions_of
from experiments.design.files import import_design, write_design
from experiments.design.lifecycle import clone_study, open_study
from experiments.models import Study
from games import InputError
from modeling import parse_agent
from modeling.fits import store_fit
from modeling.models import Fit
from tests.support.blocks import FOUR_BLOCKS, settings_of, study_from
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
        ("design: 2", "design: 3", "newer Firstplay"),
        ("task: watch", "task: chess", "block 'watch': task: 'chess' is not one of: page, quiz"),
        ("target: 20", "target: many", "block 'watch': target: Enter a whole number"),
        ("target: 20", "target: 0", "target: .*greater than or equal to 1"),
        ("target: 20", "target: [20]", "target: This must be one value"),
        ("target: 20", "taget: 20", "block 'watch': .*'taget' is unknown. Did you mean 'target'"),
        ("\nreward:", "\nrewards:", "'rewards' is unknown. Did you mean 'reward'"),
        ("target: 20", "target: 20\n  target: 30", r"line \d+: 'target' is given twice"),
        ("target: 20", "target: " + "[" * 20, "nested over 10 deep"),
        ("target: 20", "target: " + "[" * 900_000, "nested over 10 deep|nesting depth"),
        ("target: 20", "target: &a 20\n  more: *a", "uses an alias"),
        ("target: 20", "target: 20\n" + "#" * 1_000_000, "limit of 1 MB"),
        ("  target: 20", "\ttarget: 20", "line .*spaces and not tabs"),
        ("people_only: true", "people_only: perhaps", "must be true or false"),
        ("\nagent: intuitive", "\nagent: oracle", "Bad agent"),
        ("self_play_agent: intuitive", "self_play_agent: oracle", "self_play_agent: Bad agent"),
        ("- 3x3, 3", "- 30x3, 3", "Bad game code"),
        ("answer: 2", "answer: 9", "block 'quiz': items, item 1: answer: Give a number"),
        ("  consent:", "  consnet:", "texts: .*Did you mean 'consent'"),
        ("key: survey", "key: quiz", "Another block is named 'quiz'"),
        ("key: survey", "key: my survey", "key: Enter a valid"),
        ("key: difficulty", "key: enjoyment", "block 'survey': items, item 2: .*already exists"),
        ("reason: withdrew", "reason: completed", "given twice"),
        ("reason: withdrew", "reason: no_partner", "no block leads to it"),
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
    repeated = text.replace("    - 4x9, 4\n", "    - 4x9, 4\n    - 4 x 9 4\n")
    with pytest.raises(InputError, match="sets: Set 1 names 4x9, 4 more than once"):
        import_design(io.BytesIO(repeated.encode()), "", owner=None)


def test_choices_are_read_in_any_letter_case(make_play):
    text = write_design(make_play(currency="EUR", opened=False))
    for choice in (
        "task: play",
        "ask: outcome",
        "currency: EUR",
        "kind: slider",
        "reason: withdrew",
    ):
        name, value = choice.split()
        assert choice in text
        text = text.replace(choice, f"{name} {value.swapcase()}")
    study = import_design(io.BytesIO(text.encode()), "", owner=None)
    assert (study.kind, conditions_of(study), study.currency) == ("play", ["outcome"], "EUR")
    assert study.blocks.get(key="survey").questions.filter(kind="slider").exists()


def test_a_design_takes_its_fitted_agent_along(make_study):
    store_fit(EAGER.fit, as_newest=True)
    text = write_design(make_study(agent=str(EAGER), opened=False))
    Fit.objects.all().delete()
    with pytest.raises(InputError, match="weights have been changed"):
        import_design(io.BytesIO(text.replace("line: 5.0", "line: 6.0").encode()), "", owner=None)
    assert parse_agent(import_design(io.BytesIO(text.encode()), "", owner=None).agent) == EAGER


def design_of(*blocks, more=""):
    return f"firstplay_design: 2\ntitle: By hand\n{more}\nblocks: [{', '.join(blocks)}]"


def test_what_a_person_leaves_out_takes_its_default_and_is_spelled_out(prepared):
    quiz = "{task: quiz, items: [{prompt: Sure?, options: [No, Yes], answer: 2, explanation: Be.}]}"
    rating = '{task: rating, games: ["4x4, 3", "5x5, 4"]}'
    study = study_from(design_of(quiz, rating, rating, more="recruiter: prolific"))
    assert (study.slug, study.kind, study.person_param) == ("by-hand", "rating", "PROLIFIC_PID")
    assert all(way_out.code for way_out in study.exits.all())
    quiz, first, second = study.blocks.all()
    assert (first.key, second.key) == ("rating", "rating-2")
    assert quiz.quiz_items.get().choices == ["No", "Yes"]
    assert [game.code for game in first.all_games] == ["4x4, 3", "5x5, 4"]
    assert (settings_of(first).games_per_person, problems_of(study)) == (None, [])
    text = write_design(study)
    assert "think_seconds: 60" in text
    assert "expected_minutes: 12" in text  # twice 5 for rating, 1 for the quiz, 1 for consent
    assert write_design(study_from(text)) == text.replace("slug: by-hand", "slug: by-hand-2")


def test_a_study_of_several_blocks_is_cloned_whole(researcher, run_jobs):
    study = study_from(FOUR_BLOCKS, researcher)
    early = clone_study(study, owner=researcher)  # before its matches have been played
    run_jobs()
    late = clone_study(study, owner=researcher)
    for clone in (early, late):
        assert clone.blocks.get(key="after").games_from == clone.blocks.get(key="before")
        assert write_design(clone) == write_design(study).replace("learning", clone.slug)


@pytest.mark.parametrize(
    ("blocks", "cause"),
    [
        (
            ["{task: rating, games_from: later}", "{key: later, task: rating}"],
            "'later' is not an earlier",
        ),
        (["{task: page}", "{task: rating, games_from: page}"], "not an earlier block with games"),
        (
            ["{task: rating}", '{task: play, games_from: rating, games: ["3x3, 3"]}'],
            "one or the other",
        ),
        (['{task: play, games: ["3x3, 3"], sets: {A: ["3x3, 3"]}}'], "one or the other"),
        (['{task: page, games: ["3x3, 3"]}'], "block 1: The name 'games' is unknown"),
        (["{task: rating, games: [3x3, 3]}"], "Bad game code '3x3'"),
        (["{task: rating, ask: nothing}"], "ask: 'nothing' is not one of: outcome, fun, both"),
        (["{key: a}"], "block 'a': task: "),
        (["rating"], "blocks, item 1: This must be names with values"),
        (["{task: page}"] * 51, "no more than 50"),
        (["{task: questionnaire, items: [{key: a}]}"], "items, item 1: prompt: "),
    ],
)
def test_a_bad_block_is_refused_with_its_place(blocks, cause, prepared):
    with pytest.raises(InputError, match=cause):
        study_from(design_of(*blocks))
    assert not Study.objects.exists()


def test_a_block_cannot_take_its_games_from_one_that_is_left_out(prepared):
    first = '{task: rating, skip: true, games: ["3x3, 3"]}'
    study = study_from(design_of(first, "{task: play, games_from: rating}"))
    assert problems_of(study) == [
        "Block “play”: It takes its games from “rating”, which is left out."
    ]


def test_a_source_must_be_a_study_that_the_importer_may_see(make_play, researcher, colleague):
    source = make_play()
    text = design_of('{task: watch, games: ["3x3, 3"], source: live}')
    with pytest.raises(InputError, match="source: You have no study 'live'"):
        study_from(text, colleague)
    study = study_from(text, researcher)
    assert study.blocks.get().source == source
    assert study_from(write_design(study), colleague).blocks.get().source is None


def test_null_counts_as_left_out_unless_it_is_quoted(prepared):
    rating = '{task: rating, games_from: null, games: ["3x3, 3"], think_seconds: ~}'
    study = study_from(design_of('{task: page, title: null, text: "null"}', rating))
    page, rating = study.blocks.all()
    assert (settings_of(page).title, settings_of(page).text) == ("", "null")
    assert (rating.games_from, settings_of(rating).think_seconds) == (None, 60)
    assert settings_of(study_from(write_design(study)).blocks.first()).text == "null"


def test_a_number_of_games_is_not_ignored_beside_games_from(prepared):
    again = "{task: rating, games_from: rating, games_per_person: 1}"
    study = study_from(design_of('{task: rating, games: ["3x3, 3", "4x4, 3"]}', again))
    [problem] = problems_of(study)
    assert "Leave the number of games for each person empty" in problem


def test_a_source_needs_the_right_to_read_its_kind(make_play, researcher):
    make_play()
    researcher.groups.clear()
    researcher.user_permissions.set(Permission.objects.filter(codename__endswith="_watch_study"))
    with pytest.raises(InputError, match="source: You have no study 'live'"):
        study_from(design_of('{task: watch, games: ["3x3, 3"], source: live}'), researcher)
