"""From studies to a report. The statistics are imported late, since they take seconds to load."""

import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.utils import timezone

from analysis.export.folder import write_export
from analysis.raters.stored import find_rater, named
from experiments.models import Study
from experiments.tasks.play.models import Move
from groundwork.errors import InputError
from groundwork.folders import replacing
from groundwork.jobs.models import Job
from modeling import Agent, BadAgent, parse_agent
from modeling.funness import GAMES_AGAINST_RANDOM
from modeling.simulation import papers_pool_size
from modeling.statistics.kinds import kind_to_analyse, refuse_mixing
from modeling.statistics.plan import MAX_SEED, leading_plan
from modeling.statistics.rivals import MAX_RIVALS, parse_rival

if TYPE_CHECKING:
    from analysis.report.easel import Rendered
    from modeling.statistics.analyses import Analyses
    from modeling.statistics.data import Data
    from modeling.statistics.findings import Findings
    from modeling.statistics.raters import Rater

GAMES_FOR_AN_EASEL = 20  # with fewer, the analyses are over before its process has started


@dataclass(frozen=True)
class Options:
    agents: Sequence[str] = ()
    seed: int = 0
    simulated: bool = False
    outliers: str | None = None  # each study's plan decides
    raters: Sequence[str] = ()  # the names of stored ones

    def __post_init__(self) -> None:
        if not 0 <= self.seed <= MAX_SEED:
            raise InputError(f"The seed must be from 0 to {MAX_SEED:,}.")
        if len(self.rivals) > MAX_RIVALS:
            raise InputError(f"A report compares at most {MAX_RIVALS} agents.")
        if len(self.raters) > MAX_RIVALS:
            raise InputError(f"A report compares at most {MAX_RIVALS} raters.")

    def find_raters(self) -> list["Rater"]:
        found = {str(rater): rater for rater in map(find_rater, self.raters)}
        return list(found.values())

    @property
    def rivals(self) -> list[Agent]:
        return [parse_rival(spec) for spec in self.agents]

    def rivals_for(self, data: "Data") -> list[Agent]:
        """If the data have no moves to fit to, `fitted` means the newest stored fit, if any."""
        with suppress(BadAgent):
            if data.moves.empty and data.model_moves.empty:
                return [parse_agent(spec) for spec in self.agents]
        return self.rivals


def as_planned(
    studies: Sequence[Study], agents: Sequence[str], seed: int | None, **others: Any
) -> Options:
    """The plan gives what the researcher has left open."""
    plan = leading_plan(study.plan for study in studies)
    return Options(agents or plan.agents, plan.seed if seed is None else seed, **others)


def planned_raters(studies: Sequence[Study]) -> list[str]:
    """Those that are stored. The report lists the others as departures from the plan."""
    plan = leading_plan(study.plan for study in studies)
    return [rater.name for rater in map(named, plan.raters) if rater]


def rough_minutes(studies: Sequence[Study], agent: Agent) -> float:
    """On one core, if none of the agent's predictions is stored."""
    games = {game for study in studies for game in study.all_games}
    all_rules = [game.rules for game in games]
    # A game against Random is short, and the agent makes half of its moves.
    simulations_a_game = papers_pool_size(agent) + GAMES_AGAINST_RANDOM / 2
    simulating = simulations_a_game * sum(map(agent.effort, all_rules))
    move_efforts = [4 * agent.effort(rules) / rules.cells for rules in all_rules]
    seconds_a_move = sum(move_efforts) / max(1, len(move_efforts))
    moves = Move.objects.filter(match__pair__study__in=studies).count()
    return (simulating + moves * seconds_a_move) / 60


def check_pooling(studies: Sequence[Study], simulated: bool) -> None:
    """As reading them would, but at once."""
    kinds = {}
    for study in studies:
        present = set(study.participants.order_by().values_list("kind", flat=True).distinct())
        kind = kind_to_analyse(present, simulated)
        if kind in present:
            kinds[study.slug] = kind
    refuse_mixing(kinds)


def read_studies(studies: Sequence[Study], options: Options) -> "Data":
    """By way of their exports, so that a notebook sees the very same tables."""
    from modeling.statistics.data import read_export
    from modeling.statistics.source import FILES

    with tempfile.TemporaryDirectory() as temporary:
        folders = [Path(temporary, study.slug) for study in studies]
        for study, folder in zip(studies, folders, strict=True):
            write_export(study, folder, only=FILES)
        return read_export(*folders, simulated=options.simulated, outliers=options.outliers)


def queue_missing(data: "Data", options: Options) -> list[Job]:
    from analysis.report.predictions import StoredPredictions

    return StoredPredictions(options.seed).queue_missing(data, options.rivals_for(data))


def write_files(data: "Data", options: Options, folder: Path) -> None:
    from analysis.report.writing import write_report
    from modeling.solver import REPORT_POSITIONS
    from modeling.statistics.needs import line_up

    rivals = options.rivals_for(data)
    analyses, rendered = _analyse(data, rivals, options.find_raters(), options.seed)
    _, agents = line_up(rivals)
    distances = dict.fromkeys(source.outliers for source in data.sources)
    described = {
        "Made": f"{timezone.now():%Y-%m-%d %H:%M} UTC",
        "Seed": f"{options.seed}, for simulations and resampling alike",
        "Agents": "; ".join(
            f"{agent} (version {agent.version}, pools of {papers_pool_size(agent)})"
            for agent in agents
        ),
        "Outliers among outcome judgements": f"By the distance in {' or '.join(distances)}",
        "Solver": f"{REPORT_POSITIONS:,} positions a game",
    }
    with replacing(folder) as draft:
        write_report(data, analyses, described, draft, rendered)
        _remove_old_figures(folder / "figures")


def _analyse(
    data: "Data", rivals: Sequence[Agent], raters: Sequence["Rater"], seed: int
) -> tuple["Analyses", "Rendered | None"]:
    """With the figures too, where another core can draw them meanwhile."""
    from analysis.report.easel import open_easel
    from analysis.report.predictions import StoredPredictions
    from analysis.report.writing import legend_for, sketches_of
    from modeling.statistics.needs import all_games, line_up
    from modeling.statistics.suite import analyse

    predictions = StoredPredictions(seed)
    if settings.THREADS == 1 or len(all_games(data)) < GAMES_FOR_AN_EASEL:
        return analyse(data, predictions, rivals, raters=raters), None
    legend = legend_for(data, line_up(rivals)[1], raters)
    with open_easel() as easel:

        def draw(key: str, found: "Findings") -> None:
            for name, sketch in sketches_of(data, legend, key, found).items():
                easel.begin(name, sketch)

        analyses = analyse(data, predictions, rivals, raters=raters, on_found=draw)
        return analyses, easel.finish()


def _remove_old_figures(folder: Path) -> None:
    """A figure of an analysis that is now skipped must not pass for new. Other files stay."""
    from analysis.report.sections import SECTIONS
    from modeling.statistics.analyses import base_name

    for path in folder.glob("*-*.*"):
        analysis = path.name.partition("-")[0]
        if base_name(analysis) in SECTIONS:
            path.unlink()
