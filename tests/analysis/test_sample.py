"""Who a report says took part, and how it opens."""

import re

from analysis.report import sample
from analysis.report.legend import Legend
from analysis.report.writing import write_report
from modeling import RandomGamer
from modeling.statistics.predictions import Predictions
from modeling.statistics.sample import describe_sample
from modeling.statistics.suite import analyse
from tests.support.figures import draw_only
from tests.support.made_up import GAMES, Export, ratings

STARTED = "2026-03-01T10:00:00Z"


def made_up(folder):
    """Three complete, one drops out with answers and one with none, and two are excluded."""
    people = [{"started_at": STARTED, "exited_at": f"2026-03-01T10:{m}:00Z"} for m in (10, 20, 40)]
    people += [{"status": "dropped_out"}] * 2 + [{"status": "withdrew"}, {"decision": "exclude"}]
    export = Export(folder, ratings("rating"), people)
    for number, person in enumerate(export.people):
        about = {name: person[name] for name in ("participant", "participant_kind")}
        if number != 4:
            for game, win in zip(GAMES, (50, 65, 80), strict=True):
                export.judge("rating", person, win, [game])
        export.add("demographics", **about, name="Age", value=20 + 10 * number)
        export.add("demographics", **about, name="<b>Sex", value="F" if number else "$M$")
    return export.read()


def test_everybody_who_consented_is_analysed_or_has_a_reason(tmp_path):
    found = describe_sample(made_up(tmp_path))
    assert [row[1:3] for row in found.rows] == [("consented", 7), ("completed", 4), ("analysed", 4)]
    assert dict(found.tables["flow"].groupby("fate").participants.sum()) == {
        "analysed": 4,
        "gave no answer or move to analyse": 1,
        "withdrew from the study": 1,
        "excluded by a researcher": 1,
    }
    assert found.tables["traits"].drop(columns="study").to_numpy().tolist() == [
        ["Took part", 3, "2026-03-01"],
        ["Minutes to complete", 3, "median 20.0, quartiles 15.0 and 30.0"],
        ["Age", 4, "mean 35.0, SD 12.9, from 20 to 50"],
        ["<b>Sex", 4, "F: 3; $M$: 1"],
    ]


def test_a_report_opens_with_its_findings_and_counts_only_the_analysed(tmp_path, monkeypatch):
    data = made_up(tmp_path)
    draw_only(monkeypatch, sample)
    (tmp_path / "report").mkdir()
    write_report(data, analyse(data, Predictions(), [RandomGamer()]), {}, tmp_path / "report")
    page = " ".join((tmp_path / "report/report.html").read_text().split())
    assert re.search(r'id="found"> <p><a href="#payoff">[^<]*</a>\. [^<]*\d\.\d\d', page)
    assert "4 human participants analysed, of 7 who consented." in page
    assert "&lt;b&gt;Sex" in page


def test_each_agent_and_rater_of_a_report_is_drawn_its_own_way():
    agents = ["intuitive", "expert", "fitted", "flexible", "mine", "expert:iterations=10", "random"]
    legend = Legend(agents=agents, raters=["a", "b", "c", "d", "e"])
    everybody = [*agents, *legend.raters, "people"]
    assert len({legend.colour(name) for name in everybody}) == len(everybody)
    assert legend.name("intuitive - a") == "Intuitive Gamer less a (outside model)"
