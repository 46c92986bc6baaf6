"""For a task that shows fixed positions: what the model and the solver say about each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from experiments.blocks.games import create_trials
from experiments.blocks.registry import task_class, task_of
from experiments.blocks.task import Json, Task
from experiments.blocks.texts import exceptions_in, to_html
from experiments.models import Participant, Study, Trial
from experiments.predictions.queueing import queue_missing
from experiments.researchers.making_way import remove_spoilt
from games import Position, Rules, format_code
from games.models import Game
from groundwork.jobs.models import Job
from modeling import distributions, move_proofs, parse_agent, pools
from modeling.move_values import MoveValues

_PROOFS = "prove_moves"
_DISTRIBUTIONS = "predict_positions"
_SELF_PLAY = "play_from_positions"


@dataclass(frozen=True)
class Forecast:
    """The study's agent in one position. A figure is None until a worker has stored it."""

    agent: str
    probabilities: Sequence[float] | None  # per cell
    payoff: float | None  # player 1's mean, in self-play from there


class PositionsTask(Task):
    """Workers start on its `positions` as soon as the block is saved."""

    jobs = {
        _PROOFS: move_proofs.prove_moves,
        _DISTRIBUTIONS: distributions.store_distributions,
        _SELF_PLAY: pools.fill_batch,
    }

    @property
    def trial_name(self) -> str:
        return "position"

    def positions(self) -> list[Position]:
        """Unfinished ones, on finite boards."""
        raise NotImplementedError

    def exceptions_html(self) -> str:
        """What instructions must add if pieces fall, cells are blocked, or lines are exact."""
        return to_html(exceptions_in(self.block, {position.rules for position in self.positions()}))

    def proof_seconds(self) -> float:
        """The most CPU time that the solver spends on one position."""
        return 5

    def needs_proofs(self) -> bool:
        """If so, the block cannot run before the solver has tried every position."""
        return False

    def proofs(self, positions: Sequence[Position]) -> list[MoveValues]:
        """Nothing is proved of a position that the solver has not tried yet."""
        stored = move_proofs.stored_move_values(positions)
        return [
            values or MoveValues(dict.fromkeys(position.legal_moves))
            for position, values in zip(positions, stored, strict=True)
        ]

    def forecasts(self, positions: Sequence[Position]) -> list[Forecast]:
        study = self.study
        agent = parse_agent(study.agent)
        views = distributions.stored_distributions(positions, agent, seed=study.model_seed)
        wanted = [(position, agent, agent) for position in positions]
        self_play = pools.stored_pools(wanted, seed=study.model_seed)
        found = []
        for view, pool in zip(views, self_play, strict=True):
            games = pools.stored_simulations(pool, study.pool_size) if pool else None
            probabilities = view.probabilities if view else None
            found.append(Forecast(study.agent, probabilities, games.payoff if games else None))
        return found

    def create_trials(self, participant: Participant, positions: Sequence[Position]) -> list[Trial]:
        """One for each, in that order. A game's positions are its rounds."""
        games = _games_of(positions)
        in_order = [games[position.rules] for position in positions]
        return create_trials(self.block, participant, in_order)

    def problems(self) -> list[str]:
        if not self.positions():
            return ["It has no positions."]
        untried = self._untried()
        if not untried:
            return []
        lacking = f"The solver has yet to try {len(untried)} of its positions."
        if self.study.status in (Study.Status.OPEN, Study.Status.PAUSED) and not self.block.skip:
            return [f"{lacking} As the study is open, leave the block out while the solver works."]
        if self.is_preparing():
            return [f"{lacking} Wait, and reload the page."]
        return [f"{lacking} Its job has stopped. Save the block to start it again."]

    # What follows is not part of the public interface.

    def is_preparing(self) -> bool:
        is_working = self.study.jobs.filter(kind=_PROOFS, status=Job.Status.ACTIVE).exists()
        return is_working and bool(self._untried())

    def queue_predictions(self) -> list[Job]:
        return _queue_what_is_missing(self.study)

    def follow_edit(self, before: Any) -> None:
        positions = self.positions()
        earlier = before.positions()
        if positions[: len(earlier)] != earlier:
            # Answers of previews and simulated participants would name the wrong positions.
            remove_spoilt(self.study.participants.filter(trials__block=self.block))
        self.block.games.set(_games_of(positions).values())
        if self._is_the_last():  # which queues for them all
            _queue_what_is_missing(self.study)

    def _is_the_last(self) -> bool:
        later = self.study.blocks.filter(order__gt=self.block.order)
        return not any(issubclass(task_class(block.task), PositionsTask) for block in later)

    def restore_parts(self, parts: Json) -> None:
        self.follow_edit(self)

    def _untried(self) -> list[Position]:
        """Those that the block must wait for. A frozen study has had its proofs."""
        if not self.needs_proofs() or self.study.frozen_at:
            return []
        return move_proofs.worth_trying(self.positions(), self.proof_seconds())


def _games_of(positions: Sequence[Position]) -> dict[Rules, Game]:
    different = dict.fromkeys(position.rules for position in positions)
    return dict(zip(different, Game.named(map(format_code, different)), strict=True))


@transaction.atomic
def _queue_what_is_missing(study: Study) -> list[Job]:
    """For blocks that are left out too. Return the jobs to wait for."""
    study.lock()
    tasks = [task_of(block) for block in study.blocks.all()]
    tasks_with_positions = [task for task in tasks if isinstance(task, PositionsTask)]
    positions = [position for task in tasks_with_positions for position in task.positions()]
    return [
        *queue_missing(study, _PROOFS, "Proofs", _missing_proofs(tasks_with_positions)),
        *queue_missing(study, _DISTRIBUTIONS, "Move predictions", _missing_views(study, positions)),
        *queue_missing(
            study, _SELF_PLAY, "Self-play from positions", _missing_games(study, positions)
        ),
    ]


def _missing_proofs(tasks: Sequence[PositionsTask]) -> Iterator[Json]:
    for task in tasks:
        seconds = task.proof_seconds()
        for position in move_proofs.worth_trying(task.positions(), seconds):
            yield _written(position) | {"seconds": seconds}


def _missing_views(study: Study, positions: Sequence[Position]) -> Iterator[Json]:
    agent = parse_agent(study.agent)
    views = distributions.stored_distributions(positions, agent, seed=study.model_seed)
    model = {"agent": study.agent, "seed": study.model_seed}
    for position, view in zip(positions, views, strict=True):
        if not view:
            yield _written(position) | {"pieces": [len(position.moves)]} | model


def _missing_games(study: Study, positions: Sequence[Position]) -> Iterator[Json]:
    agent = parse_agent(study.agent)
    wanted = [(position, agent, agent) for position in positions]
    self_play = pools.find_pools(wanted, seed=study.model_seed)
    return pools.all_missing_batches((pool, study.pool_size) for pool in self_play)


def _written(position: Position) -> Json:
    return {"game": format_code(position.rules), "moves": list(position.moves)}
