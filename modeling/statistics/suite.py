"""Runs every analysis that the data allow."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

import pandas as pd

from modeling import Agent, HeldOutGamer, IntuitiveGamer
from modeling.agents import FittedGamer, FlexibleGamer
from modeling.agents.fitted import HELD_OUT
from modeling.statistics import (
    admixture,
    contrasts,
    fitted,
    flexible,
    funness,
    heat_maps,
    individuals,
    learning,
    moves,
    offers,
    payoff,
    positions,
    scratchpad,
    times,
    truth,
    watchers,
)
from modeling.statistics.analyses import Analyses, base_name
from modeling.statistics.blocks import ZERO_SHOT
from modeling.statistics.cost import cost_of_thinking
from modeling.statistics.data import Data
from modeling.statistics.departures import Choices, adherence_of
from modeling.statistics.findings import ALL, CannotEstimate, Findings
from modeling.statistics.needs import (
    all_games,
    finite_games,
    games_in,
    judgements_with,
    line_up,
    offers_in,
)
from modeling.statistics.parts import AnalysisPart, by_block
from modeling.statistics.pooling import has_rounds, notes_on_arms, notes_on_the_report, once_each
from modeling.statistics.predictions import Predictions
from modeling.statistics.raters import Rater
from modeling.statistics.rivals import parse_rival
from modeling.statistics.sample import describe_sample
from modeling.statistics.sample_size import number_of_simulations

_SUFFIXES = {"play": "_after_play", "watch": "_after_watching"}
_NEVER_POOLED = ("sample", "contrasts", "learning", "learning_against_model", "positions", "cost")
Listener = Callable[[str, Findings], object]


def analyse(
    data: Data,
    predictions: Predictions,
    rivals: Sequence[Agent] = (),
    *,
    raters: Sequence[Rater] = (),
    on_found: Listener = lambda *_: None,
) -> Analyses:
    """Every analysis, with the Intuitive Gamer, the `rivals` or else the Expert, and Random.

    Without `rivals`, they are those of the plan. `raters` stand beside them, for judgements.
    `on_found` gets each one's name and findings as soon as its tables are complete.
    """
    done = Analyses(raters=[str(rater) for rater in raters])
    rivals = rivals or [parse_rival(spec) for spec in data.plan.agents]
    as_named = [str(agent) for agent in rivals]
    rivals = [
        _fitted(agent.kind, data, predictions.seed, done) if agent in HELD_OUT.values() else agent
        for agent in dict.fromkeys(rivals)
    ]
    done.notes += [
        f"{agent} is a stored fit, which may have seen these very games. For held-out scores, "
        f"analyse a play study with the agent {agent.kind}."
        for agent in rivals
        if type(agent) in (FittedGamer, FlexibleGamer)
    ]
    done.agents = [str(agent) for agent in line_up(rivals)[1]]
    done.notes += notes_on_the_report(data)
    _Suite(data, predictions, rivals, raters, done, on_found).run_all()
    for name, found in done.findings.items():
        found.notes += notes_on_arms(_rows_behind(name, data, done), data)
    done.plans = adherence_of(data, Choices(predictions.seed, as_named, done.raters), done.findings)
    return done


def _rows_behind(name: str, data: Data, done: Analyses) -> pd.DataFrame:
    """There are none for an analysis that keeps arms apart, or that is of no people."""
    if name in done.judged_in:
        return data.judgements[done.judged_in[name]]
    if base_name(name) in _NEVER_POOLED:
        return pd.DataFrame()
    if name.endswith("_against_model"):
        return data.model_moves
    if name in ("moves", "admixture", "draw_offers", "individuals", "times"):
        return data.moves
    if name in ("watchers", "watcher_admixture"):
        return data.suggestions
    return data.participants


def _zero_shot_means(data: Data, column: str) -> dict[str, float]:
    """By game, from the first zero-shot block that asks for it."""
    for name, judgements in judgements_with(data, column).items():
        when = judgements.get("when", data.blocks_behind(name)[0].when)
        zero_shot = judgements[pd.Series(when, judgements.index) == ZERO_SHOT]
        if len(zero_shot):
            return dict(once_each(zero_shot, column).groupby("game")[column].mean())
    return {}


def _fitted(kind: str, data: Data, seed: int, done: Analyses) -> Agent:
    """If no fit is possible, the Intuitive Gamer, which adds nothing to the line-up."""
    try:
        return fitted.cross_fit(data, seed, kind)
    except CannotEstimate as reason:
        done.skipped[kind] = str(reason)
        return IntuitiveGamer()


def _require(table: pd.DataFrame, what: str) -> pd.DataFrame:
    if table.empty:
        raise CannotEstimate(f"There are no {what}.")
    return table


class _Suite:
    """Runs the analyses into `done`, and computes once what several of them share."""

    def __init__(
        self,
        data: Data,
        predictions: Predictions,
        rivals: Sequence[Agent],
        raters: Sequence[Rater],
        done: Analyses,
        on_found: Listener,
    ) -> None:
        self.data = data
        self.predictions = predictions
        self.seed = predictions.seed
        self.agents, self.payoff_agents = line_up(rivals)
        self.agent_names = [str(agent) for agent in self.agents]
        self.raters = raters
        self.done = done
        self.on_found = on_found

    def run_all(self) -> None:
        """In the order of the report."""
        self.run("sample", partial(describe_sample, self.data))
        if contrasts.has_contrasts(self.data):
            self.run("contrasts", self.contrasts)
        self.run_by_block("learning", learning.with_rounds(self.data.matches), self.learning_fit)
        against_model = learning.with_rounds(self.data.model_matches)
        self.run_by_block("learning_against_model", against_model, self.learning_against_model)
        self.run_by_block("positions", self.data.position_answers, self.positions_fit)
        self.run_on_judgements("payoff", "payoff", self.payoff_fit)
        lesions = partial(payoff.lesions, predictions=self.predictions)
        self.run_on_judgements("lesions", "payoff", lesions, first_only=True)
        simulations = partial(number_of_simulations, predictions=self.predictions)
        # A mean over rounds would vary less than a judgement does.
        self.run_on_judgements(
            "simulations", "payoff", simulations, first_only=True, rounds="first"
        )
        scratchpads = scratchpad.scratchpads_in(self.data)
        self.run_by_block("scratchpad", scratchpads, self.scratchpad_fit)
        if scratchpads.empty:
            self.done.skipped["scratchpad"] = "No judgement was made with a scratchpad in use."
        self.run("optimal", self.against_values)
        self.run("real_play", self.against_matches)
        self.run_on_judgements("funness", "fun", self.funness_fit)
        self.run("moves", self.move_fit)
        if len(self.data.model_moves):
            self.run("moves_against_model", self.move_fit_against_model)
        for agent in self.agents:
            if isinstance(agent, HeldOutGamer):
                self.run(agent.kind, partial(self.held_out_fit, agent))
        self.run("admixture", self.move_admixture)
        self.run("individuals", self.individuals_fit)
        self.run("times", self.times_fit)
        if len(self.data.model_moves):
            self.run("individuals_against_model", self.individuals_against_model)
            self.run("times_against_model", self.times_against_model)
        self.run("watchers", self.watcher_fit)
        self.run("watcher_admixture", self.watcher_admixture)
        self.run("draw_offers", self.offer_fit)
        self.run("cost", self.cost)

    def run(self, name: str, analysis: Callable[[], Findings]) -> None:
        try:
            self.done.findings[name] = analysis()
        except CannotEstimate as reason:
            self.done.skipped[name] = str(reason)
        else:
            self.on_found(name, self.done.findings[name])

    def run_by_block(
        self, name: str, rows: pd.DataFrame, analysis: Callable[[AnalysisPart], Findings]
    ) -> None:
        for part in by_block(name, rows, self.data):
            self.run(part.name, partial(analysis, part))
            if part.name in self.done.findings:
                self.done.findings[part.name].subject = part.subject

    def run_on_judgements(
        self,
        name: str,
        column: str,
        analysis: Callable[[pd.DataFrame], Findings],
        *,
        first_only: bool = False,
        rounds: str = "mean",
    ) -> None:
        """On each table with values in `column`. The first gets the plain name."""
        tables = judgements_with(self.data, column)
        if not tables:  # so that the analysis says what it needs
            self.run(name, partial(analysis, pd.DataFrame(columns=["game", column])))
        for index, (key, judgements) in enumerate(tables.items()):
            suffix = _SUFFIXES.get(key, f"_in_{key}") if index else ""
            self.done.judged_in[name + suffix] = key
            self.run(name + suffix, partial(analysis, once_each(judgements, column, rounds)))
            found = self.done.findings.get(name + suffix)
            if found:
                people = judgements.filter(["study", "participant"]).drop_duplicates()
                found.add(ALL, "participants", len(people))
            if found and has_rounds(judgements):
                found.notes.append(
                    f"A person counts once in a game, by the {rounds} of their rounds."
                )
            if first_only:
                break

    @property
    def played(self) -> pd.DataFrame:
        what = "moves between participants" if len(self.data.model_moves) else "moves"
        return _require(self.data.moves, what)

    @cached_property
    def scored(self) -> dict[str, pd.DataFrame]:
        return moves.score_moves(self.played, self.data.matches, self.agents, self.predictions)

    @cached_property
    def scored_against_model(self) -> dict[str, pd.DataFrame]:
        played = _require(self.data.model_moves, "moves against a model")
        return moves.score_moves(played, self.data.model_matches, self.agents, self.predictions)

    @cached_property
    def watched(self) -> list[watchers.Watched]:
        clicks = _require(self.data.suggestions, "watchers' clicks")
        boards = watchers.gather_boards(self.data.stimuli, clicks, self.agents, self.predictions)
        return list(boards)

    def contrasts(self) -> Findings:
        return contrasts.contrasts(self.data, self.agents[0], self.predictions)

    def payoff_fit(self, judgements: pd.DataFrame) -> Findings:
        return payoff.payoff_fit(judgements, self.payoff_agents, self.predictions, self.raters)

    def against_values(self) -> Findings:
        values = self.predictions.values(finite_games(self.data))
        judged = _zero_shot_means(self.data, "payoff")
        estimates = truth.papers_estimates(all_games(self.data), self.agents, self.predictions)
        return truth.against_values(
            values, judged, self.agents, self.predictions, self.raters, estimates
        )

    def against_matches(self) -> Findings:
        what = "matches between participants" if len(self.data.model_matches) else "matches"
        matches = _require(self.data.matches, what)
        judged = _zero_shot_means(self.data, "payoff")
        return truth.against_matches(matches, judged, self.agents, self.predictions, self.raters)

    def funness_fit(self, judgements: pd.DataFrame) -> Findings:
        return funness.funness_fit(judgements, self.agents, self.predictions, self.raters)

    def move_fit(self) -> Findings:
        return self.with_heat_maps(moves.move_fit(self.scored, self.seed), self.data.moves)

    def move_fit_against_model(self) -> Findings:
        found = moves.move_fit(self.scored_against_model, self.seed)
        return self.with_heat_maps(found, self.data.model_moves)

    def with_heat_maps(self, found: Findings, played: pd.DataFrame) -> Findings:
        maps = heat_maps.openings(played, self.agents[0], self.predictions)
        if len(maps):
            found.tables["heat_maps"] = maps
        return found

    def held_out_fit(self, agent: HeldOutGamer) -> Findings:
        against_model = fitted.usual_opponent(self.data) == "model"
        scored = self.scored_against_model if against_model else self.scored
        if isinstance(agent, FlexibleGamer):
            found = flexible.flexible_fit(agent, scored, self.data)
        else:
            found = fitted.held_out_fit(agent, scored)
        if against_model:
            found.subject = "moves against a model"
        return found

    def learning_fit(self, part: AnalysisPart) -> Findings:
        return learning.learning_fit(part, self.data.moves, self.scored, self.data.participants)

    def learning_against_model(self, part: AnalysisPart) -> Findings:
        scored = self.scored_against_model
        return learning.learning_fit(part, self.data.model_moves, scored, self.data.participants)

    def positions_fit(self, part: AnalysisPart) -> Findings:
        proofs = self.data.position_moves
        return positions.positions_fit(part, proofs, self.agents, self.predictions)

    def move_admixture(self) -> Findings:
        return admixture.move_admixture(self.scored, self.seed)

    def individuals_fit(self) -> Findings:
        return individuals.individuals_fit(self.played, self.data.matches, self.seed)

    def individuals_against_model(self) -> Findings:
        played = self.data.model_moves
        return individuals.individuals_fit(played, self.data.model_matches, self.seed)

    def times_fit(self) -> Findings:
        return times.times_fit(self.played, self.data.matches, self.scored)

    def times_against_model(self) -> Findings:
        scored = self.scored_against_model
        return times.times_fit(self.data.model_moves, self.data.model_matches, scored)

    def scratchpad_fit(self, part: AnalysisPart) -> Findings:
        return scratchpad.scratchpad_fit(part.rows, self.agents, self.predictions)

    def watcher_fit(self) -> Findings:
        found = watchers.watcher_fit(self.watched, self.agent_names, self.seed)
        found.tables["heat_maps"] = heat_maps.watched_boards(self.watched, self.agent_names[0])
        return found

    def watcher_admixture(self) -> Findings:
        return watchers.watcher_admixture(self.watched, self.agent_names, self.seed)

    def offer_fit(self) -> Findings:
        offered = _require(offers_in(self.data), "draw offers")
        fun = _zero_shot_means(self.data, "fun")
        return offers.offer_fit(offered, fun, self.agents, self.predictions)

    def cost(self) -> Findings:
        games = games_in(self.data.matches) or all_games(self.data)
        return cost_of_thinking(games, self.payoff_agents, self.predictions)
