"""Which analyses the data allow, and which predictions those need."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

import pandas as pd

from games.display import paragraph, table
from modeling import Agent, Depth3Gamer, ExpertGamer, HeldOutGamer, IntuitiveGamer, RandomGamer
from modeling.agents import FittedGamer
from modeling.funness import FEWEST_GAMES
from modeling.statistics import (
    admixture,
    fitted,
    funness,
    heat_maps,
    moves,
    offers,
    payoff,
    truth,
    watchers,
)
from modeling.statistics.blocks import ZERO_SHOT
from modeling.statistics.cost import cost_of_thinking
from modeling.statistics.data import Data
from modeling.statistics.display import folded
from modeling.statistics.findings import COLUMNS, CannotEstimate, Findings
from modeling.statistics.predictions import Boards, Games, Predictions, self_play
from modeling.statistics.sample_size import number_of_simulations

_SUFFIXES = {"play": "_after_play", "watch": "_after_watching"}
_VARIANTS = (IntuitiveGamer(partial=1), Depth3Gamer(partial=1), IntuitiveGamer(temperature=0))


@dataclass
class Analyses:
    findings: dict[str, Findings] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)  # with the reason
    judged_in: dict[str, str] = field(default_factory=dict)  # its key in `Data.judgements`
    notes: list[str] = field(default_factory=list)  # on the report as a whole

    @property
    def results(self) -> pd.DataFrame:
        rows = [(name, *row) for name, own in self.findings.items() for row in own.rows]
        return pd.DataFrame(rows, columns=["analysis", *COLUMNS])

    def __repr__(self) -> str:
        return f"<Analyses: findings {list(self.findings)}, skipped {list(self.skipped)}>"

    def _repr_html_(self) -> str:
        parts = [paragraph(note) for note in self.notes]
        for name, found in self.findings.items():
            parts.append(folded(name, found._repr_html_()))
        if self.skipped:
            parts.append(table(["skipped", "reason"], self.skipped.items()))
        return "".join(parts)


def base_name(analysis: str) -> str:
    """Less the suffix that says whose judgements it is of: "payoff" for "payoff_after_play"."""
    return re.split("_after_|_in_", analysis)[0]


def line_up(rivals: Sequence[Agent] = ()) -> tuple[list[Agent], list[Agent]]:
    """The agents of every analysis, and those of the payoff fit, which by default has more."""
    between = [agent for agent in rivals or [ExpertGamer()] if agent != RandomGamer()]
    agents = list(dict.fromkeys([IntuitiveGamer(), *between, RandomGamer()]))
    return agents, agents if rivals else [agents[0], *_VARIANTS, *agents[1:]]


def _judged(data: Data, column: str) -> dict[str, pd.DataFrame]:
    given = {kind: own.dropna(subset=[column]) for kind, own in data.judgements.items()}
    return {kind: own for kind, own in given.items() if len(own)}


def _games(*tables: pd.DataFrame) -> list[str]:
    return sorted({game for table in tables if len(table) for game in table.game})


def all_games(data: Data) -> list[str]:
    return _games(*data.judgements.values(), data.matches, data.suggestions)


def finite_games(data: Data) -> list[str]:
    return [game for game in all_games(data) if not game.startswith("inf")]


def _offers(data: Data) -> pd.DataFrame:
    return (
        offers.answered(data.draw_offers, data.matches) if len(data.draw_offers) else pd.DataFrame()
    )


def needed_pools(data: Data, rivals: Sequence[Agent]) -> Iterator[Games]:
    """For workers to play beforehand. One that is missing here would only be slower."""
    agents, for_payoff = line_up(rivals)
    yield from (self_play(game, agent) for game in all_games(data) for agent in for_payoff)
    for agent in agents:
        for rated in map(funness.finite, _judged(data, "fun").values()):
            if len(games := _games(rated)) >= FEWEST_GAMES:
                yield from (own for game in games for own in funness.pools_for(game, agent))
        yield from offers.pools_for(_offers(data), agent)


def needed_boards(data: Data) -> Iterator[Boards]:
    if len(data.moves):
        yield from moves.boards_before(data.moves, data.matches)
    if len(data.suggestions):
        watched = data.stimuli[data.stimuli.board.isin(data.suggestions.board)]
        yield from map(watchers.board_of, watched.itertuples())


def analyse(data: Data, predictions: Predictions, rivals: Sequence[Agent] = ()) -> Analyses:
    """Every analysis, with the Intuitive Gamer, the `rivals` or else the Expert, and Random."""
    done = Analyses()
    rivals = [
        _fitted(data, predictions.seed, done) if one == HeldOutGamer() else one for one in rivals
    ]
    done.notes += [
        f"{agent} is a stored fit, which may have seen these very games. For held-out scores, "
        "analyse a play study with the agent fitted."
        for agent in rivals
        if type(agent) is FittedGamer
    ]
    done.notes += _notes_on_pooling(data)
    for name, run in _plan(data, predictions, rivals, done.judged_in):
        try:
            done.findings[name] = run()
        except CannotEstimate as reason:
            done.skipped[name] = str(reason)
    return done


def _notes_on_pooling(data: Data) -> Iterator[str]:
    for source in data.sources:
        for task, pooled in (("play", "matches, moves and draw offers"), ("watch", "clicks")):
            keys = [block.key for block in source.blocks if block.task == task]
            if len(keys) > 1:
                yield (
                    f"In {source.settings['slug']}, the {pooled} of the blocks "
                    f"{', '.join(keys[:-1])} and {keys[-1]} are pooled. Their judgements are not."
                )


def _zero_shot_means(data: Data, column: str) -> dict[str, float]:
    """By game, from the first zero-shot block that asks for it."""
    for name, judgements in _judged(data, column).items():
        if any(block.when == ZERO_SHOT for block in data.blocks_behind(name)):
            return dict(judgements.groupby("game")[column].mean())
    return {}


def _fitted(data: Data, seed: int, done: Analyses) -> Agent:
    """If it cannot be had, the agent that is there anyway takes its place in the line-up."""
    try:
        return fitted.cross_fit(data, seed)
    except CannotEstimate as reason:
        done.skipped["fitted"] = str(reason)
        return IntuitiveGamer()


def _require(table: pd.DataFrame, what: str) -> pd.DataFrame:
    if table.empty:
        raise CannotEstimate(f"There are no {what}.")
    return table


def _plan(
    data: Data, predictions: Predictions, rivals: Sequence[Agent], judged_in: dict[str, str]
) -> Iterator[tuple[str, Callable[[], Findings]]]:
    (agents, for_payoff), seed = line_up(rivals), predictions.seed
    names = [str(agent) for agent in agents]

    def each(name: str, column: str, fit: Callable[[pd.DataFrame], Findings]) -> Iterator[Any]:
        """The first table that has such judgements gets the plain name."""
        for index, (kind, own) in enumerate(_judged(data, column).items()):
            own_name = name + _SUFFIXES.get(kind, f"_in_{kind}") if index else name
            judged_in[own_name] = kind
            yield own_name, partial(fit, own)
        if not _judged(data, column):
            yield name, partial(fit, pd.DataFrame(columns=["game", column]))

    @cache
    def scored() -> dict[str, pd.DataFrame]:
        return moves.score_moves(_require(data.moves, "moves"), data.matches, agents, predictions)

    @cache
    def watched() -> list[watchers.Watched]:
        clicks = _require(data.suggestions, "watchers' clicks")
        return list(watchers.gather_boards(data.stimuli, clicks, agents, predictions))

    def move_fit() -> Findings:
        found = moves.move_fit(scored(), seed)
        if len(maps := heat_maps.openings(data.moves, agents[0], predictions)):
            found.tables["heat_maps"] = maps
        return found

    def watcher_fit() -> Findings:
        found = watchers.watcher_fit(watched(), names, seed)
        found.tables["heat_maps"] = heat_maps.watched_boards(watched(), names[0])
        return found

    yield from each("payoff", "payoff", lambda own: payoff.payoff_fit(own, for_payoff, predictions))
    yield next(each("lesions", "payoff", lambda own: payoff.lesions(own, predictions)))
    yield next(each("simulations", "payoff", lambda own: number_of_simulations(own, predictions)))
    expected = _zero_shot_means(data, "payoff")
    yield (
        "optimal",
        lambda: truth.against_values(
            predictions.values(finite_games(data)), expected, agents, predictions
        ),
    )
    yield (
        "real_play",
        lambda: truth.against_matches(
            _require(data.matches, "matches"), expected, agents, predictions
        ),
    )
    yield from each("funness", "fun", lambda own: funness.funness_fit(own, agents, predictions))
    yield "moves", move_fit
    for agent in agents:
        if isinstance(agent, HeldOutGamer):
            yield "fitted", partial(fitted.held_out_fit, agent, scored(), seed)
    yield "admixture", lambda: admixture.move_admixture(scored(), seed)
    yield "watchers", watcher_fit
    yield "watcher_admixture", lambda: watchers.watcher_admixture(watched(), names, seed)
    yield (
        "draw_offers",
        lambda: offers.offer_fit(
            _require(_offers(data), "answered draw offers"),
            _zero_shot_means(data, "fun"),
            agents,
            predictions,
        ),
    )
    yield (
        "cost",
        lambda: cost_of_thinking(_games(data.matches) or all_games(data), for_payoff, predictions),
    )
