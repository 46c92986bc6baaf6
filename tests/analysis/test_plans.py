"""A report follows its study's plan, and lists where it does not."""

import json

import pandas as pd
import pytest
from django.core.management import call_command

from analysis.export.folder import write_export
from analysis.report.making import Options, as_planned
from experiments.models import Decision, Step, Study
from experiments.tasks.play.models import Move
from modeling import RandomGamer
from modeling.statistics.allowed import allowed_contrasts, not_allowed
from modeling.statistics.comparisons import Design
from modeling.statistics.contrasts import contrasts, contrasts_in, of_study
from modeling.statistics.data import read_export
from modeling.statistics.departures import Choices, adherence_of
from modeling.statistics.groups import compare_one
from modeling.statistics.measures import observe
from modeling.statistics.predictions import Predictions
from tests.support.designs import playing, questionnaire, rating, watching
from tests.support.forms import form_at
from tests.support.made_up import GAMES, Export, ratings
from tests.support.positions import positions

PAYOFF = "payoff: pace fast vs slow in main"
FUN = "fun: pace fast vs slow in main"
AS_PLANNED = Choices(seed=0, agents=[])


@pytest.fixture
def export(tmp_path):
    arms = [{"arm": pace, "factor_pace": pace} for pace in ("slow", "fast")]
    factors = {"pace": {"slow": {}, "fast": {"main": {}}}}
    made_up = Export(tmp_path, ratings("main", "again"), arms * 6, factors)
    for person in made_up.people:
        made_up.judge("main", person, 54 if person["arm"] == "fast" else 50)
        made_up.judge("again", person, 50)
    return made_up


def differences(export, *planned):
    export.settings["plan"] = {"contrasts": list(planned)} if planned else None
    return export.contrasts().tables["differences"].set_index("key")


def test_planned_contrasts_are_corrected_among_themselves(export):
    unplanned = differences(export)
    p = unplanned.p[PAYOFF]
    assert unplanned.p_holm.min() == pytest.approx(unplanned.p.min() * len(unplanned))
    assert not unplanned.planned.any()
    assert "Nothing was planned, so all of this is exploratory" in export.contrasts().summary[0]

    planned = differences(export, PAYOFF)
    assert planned.p_holm[PAYOFF] == pytest.approx(p)
    assert list(planned.index[planned.planned]) == [PAYOFF]
    others = planned[~planned.planned]
    assert others.p_holm.min() == pytest.approx(others.p.min() * len(others))
    summary = export.contrasts().summary
    assert summary[0].startswith("1 contrast was planned, and 1 shows a difference")
    assert summary[1].startswith("Planned: Judged payoff in “main” is ")
    assert all(sentence.startswith("Exploratory") for sentence in summary[2:])


def test_a_planned_contrast_without_data_stays_in_its_family_and_is_a_departure(export):
    table = differences(export, PAYOFF, FUN)
    assert table.p_holm[PAYOFF] == pytest.approx(2 * table.p[PAYOFF])
    (adherence,) = adherence_of(export.read(), AS_PLANNED, {"contrasts": export.contrasts()})
    assert adherence.departures == [f"The planned contrast “{FUN}” could not be estimated."]
    (adherence,) = adherence_of(export.read(), AS_PLANNED, {})
    assert len(adherence.departures) == 2


def test_each_of_several_studies_has_its_own_planned_contrasts(export, tmp_path_factory):
    differences(export, PAYOFF)
    first = export.folder
    export.folder = tmp_path_factory.mktemp("second")
    export.settings |= {"slug": "second", "plan": None}
    export.read()
    data = read_export(first, export.folder)
    found = contrasts(data, RandomGamer(), Predictions())
    table = found.tables["differences"]
    assert list(table.study[table.planned]) == ["made-up"]
    planned, unplanned = adherence_of(data, AS_PLANNED, {"contrasts": found})
    assert planned.departures == ["The study second is in the report, and not in the plan."]
    assert unplanned.sentence.startswith("Nothing was planned for second")


def test_every_kind_of_departure_is_listed(export):
    plan = {"seed": 3, "agents": ["depth3"], "raters": ["gpt"], "outliers": "payoff"}
    export.settings |= {"plan": plan | {"exclude": ["incomplete", "outlier"]}}
    export.settings["frozen_at"] = "2026-05-04T10:00:00Z"
    data = export.read()
    (adherence,) = adherence_of(data, Choices(data.plan.seed, ["depth3"], ["GPT"]), {})
    assert adherence.sentence == (
        "This report follows the plan of made-up, which was frozen on 2026-05-04."
    )

    export.settings["plan"]["together_with"] = ["replication"]
    for person in export.people[:2]:
        person |= {"decision": "exclude", "decision_note": "A {bot}"}
    export.people[2] |= {"decision": "keep", "decision_note": "Wrote in", "status": "dropped_out"}
    export.people[3] |= {"decision": "keep", "decision_note": "Overrides nothing"}
    export.read()
    data = read_export(export.folder, outliers="sliders")
    (adherence,) = adherence_of(data, Choices(0, [], ["llama"]), {})
    assert adherence.departures == [
        "The seed is 0, and the plan has 3.",
        "The agents to compare are the Expert and the paper's variants. The plan has depth3.",
        "Outliers are by the distance in sliders, and the plan has payoff.",
        "The rater llama is in the report, and not in the plan.",
        "The rater gpt is in the plan, and not in the report.",
        "The study replication is in the plan, and not in the report.",
        "A researcher excluded p0, p1, with the note “A {bot}”",
        "A researcher kept p2 against the plan's rules, with the note “Wrote in”",
    ]
    assert "departs in 8 ways" in adherence.sentence


def test_without_a_plan_the_defaults_are_the_released_ones(export):
    options = as_planned([Study()], [], None)
    assert (options.seed, options.rivals) == (0, [])
    assert export.read().sources[0].outliers == "sliders"


CHECKED = [
    {"key": "clear", "kind": "likert", "prompt": "Clear?", "options": [1, 2, 3, 4, 5]},
    {"key": "sum", "kind": "number", "prompt": "What is 2 + 2?", "answer": 4},
    {"key": "mood", "kind": "likert", "prompt": "Agree?", "answer": {"trap": "Agree"}}
    | {"statements": {"calm": "I am calm.", "trap": "Choose Agree."}},
]
FIVE = [*GAMES, "3x3, 2", "4x4, 4"]
PACE = {"pace": {"slow": {}, "fast": {"main": {"read_seconds": 1}}}}
DESIGNS = {
    "crossed factors, of which one skips a block": (
        [rating("main", games=GAMES[:1]), rating("again"), questionnaire(items=CHECKED)],
        {
            "board": {"pad": {}, "none": {"main": {"scratchpad": False}}},
            "repeat": {"yes": {}, "no": {"again": {"skip": True}}},
        },
        8,
    ),
    "shuffled blocks with both conditions": (
        [rating(key, ask="both", shuffle="ways") for key in ("a", "b")],
        {},
        8,
    ),
    "a model or a partner": ([playing("main", opponents="both"), rating("after")], {}, 8),
    "a move, or who is ahead": (
        [positions(key="main"), positions(key="second", response="ahead")],
        {"board": {"none": {}, "pad": {"main": {"scratchpad": True}}}},
        4,
    ),
    "five games, or one of them": (
        [rating("main", games=FIVE), rating("few", games=FIVE[::-1], games_per_person=1)],
        {"board": {"pad": {}, "none": {"main": {"scratchpad": False}}}},
        4,
    ),
    "watching alone": ([watching("main")], PACE, 4),
}


@pytest.mark.once
@pytest.mark.parametrize("name", DESIGNS)
def test_a_design_allows_the_contrasts_that_its_report_looks_at(
    transactional_db, make_blocks, tmp_path, name
):
    blocks, factors, people = DESIGNS[name]
    study = make_blocks(*blocks, factors=factors)
    call_command("simulate_participants", study.slug, n=people)
    Step.objects.update(response_ms=1000)  # simulated participants have no times
    Move.objects.update(response_ms=1000)
    write_export(study, tmp_path)
    data = read_export(tmp_path)
    (source,) = data.sources
    design = Design(source.settings)
    observed = of_study(observe(data, RandomGamer(), Predictions()), source, data)
    looked_at = list(contrasts_in(observed, design))
    allowed = {question.key: question for question in allowed_contrasts(source.settings)}
    assert sorted(allowed) == sorted(contrast.key for contrast in looked_at)
    assert len(allowed) > 3
    wrong = [key.rpartition(" ")[0] for key in allowed]
    assert list(not_allowed(source.settings, [*allowed, *wrong])) == wrong
    for contrast in looked_at:
        alone = compare_one(observed[contrast.measure], design, allowed[contrast.key])
        assert alone == contrast.comparison


@pytest.mark.once
def test_the_tab_the_export_and_the_report_follow_the_plan(
    transactional_db, make_blocks, researcher, client, tmp_path
):
    contrast = "payoff: board pad vs none in main"
    plan = {"exclude": ["missed_checks"], "contrasts": [contrast], "agents": ["random"], "seed": 4}
    factors = {"board": {"pad": {}, "none": {"main": {"scratchpad": False}}}}
    blocks = [rating("main", games=GAMES[:2]), questionnaire(items=CHECKED)]
    study = make_blocks(*blocks, factors=factors, plan=plan | {"outliers": "payoff"})
    call_command("simulate_participants", study.slug, n=8)
    inattentive, kept, *_ = study.participants.order_by("pk")
    for person in (inattentive, kept):
        person.survey_answers.filter(question="sum").update(correct=False)
    Decision.objects.create(participant=kept, verdict="keep", note="<b>A slip</b>")

    client.force_login(researcher)
    tab = client.get(f"{study.get_absolute_url()}exclusions/")
    flags = [(flag["participant"], flag["applied"]) for flag in tab.context["flags"]]
    assert flags == [(inattentive.pseudonym, True), (kept.pseudonym, False)]
    assert "Exclude all of them" not in tab.text
    form = form_at(client, f"{study.get_absolute_url()}reports/")
    assert (form["agents"], form["seed"], form["outliers"]) == ("random", "4", ["payoff"])

    write_export(study, tmp_path / "export")
    for name in ("participants", "judgements", "survey_answers"):
        rows = pd.read_csv(tmp_path / f"export/{name}.csv").dropna(subset="excluded")
        assert set(zip(rows.participant, rows.excluded, strict=True)) == {
            (inattentive.pseudonym, "missed_checks")
        }
    assert json.loads((tmp_path / "export/study.json").read_text())["plan"] == study.plan
    assert len(read_export(tmp_path / "export").participants) == 7

    call_command("analyze", study.slug, "--out", tmp_path / "report")
    page = (tmp_path / "report/report.html").read_text()
    assert "departs in 1 way from the plan of mixed, which is not frozen yet" in page
    assert f"kept {kept.pseudonym} against the plan&#x27;s rules, with the note “&lt;b&gt;" in page
    assert "4, for simulations and resampling alike" in page
    assert "The one planned contrast" in page
    results = pd.read_csv(tmp_path / "report/results.csv")
    assert "expert" not in set(results.agent)
    assert contrast in set(results.measure)


def test_what_a_researcher_gives_overrides_the_plan():
    planned = Study(plan={"seed": 4, "agents": ["depth3"]})
    assert as_planned([Study(), planned], [], None) == Options(("depth3",), 4)
    assert as_planned([planned], ["random"], 0) == Options(["random"], 0)
