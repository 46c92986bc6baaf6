"""The rows and columns that every task's judgements have in an export."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, Subquery

from experiments.blocks.tables import (
    CONDITION,
    GAME,
    PERSON,
    SLIDERS,
    STATUS,
    Column,
    Row,
    browser_time,
    free_text,
    person_at,
    select,
    statuses_in,
)
from experiments.models import Judgement, Passage, Step, Study
from experiments.models.answers import payoff
from experiments.predictions.stored import stored_predictions


def of_step(field: str, *names: str) -> Subquery:
    """For a query of judgements: a field of the trial's step that has one of these names."""
    return Subquery(Step.objects.filter(trial=OuterRef("trial"), name__in=names).values(field))


def after_cut_short() -> Exists:
    """For a query of judgements: whether an earlier block of that person's ended early."""
    ended_early = Passage.objects.filter(participant=OuterRef("trial__participant"))
    before_this_block = ended_early.exclude(cut_short="").filter(
        participant__passages__block=OuterRef("trial__block"),
        participant__passages__number__gt=F("number"),
    )
    return Exists(before_this_block)


def judgements_of(study: Study, chosen: Q, **more: Any) -> Iterator[Row]:
    """A task names the expressions for its own columns in `more`."""
    model = {game.code: predicted for game, predicted in stored_predictions(study).items()}
    statuses = statuses_in(study)
    judgements = Judgement.objects.filter(chosen, trial__participant__study=study).annotate(
        think_ms=of_step("response_ms", "think", "review"),
        response_ms=of_step("response_ms", "rate"),
        answered_at=of_step("finished_at", "rate"),
        after_cut_short=after_cut_short(),
        **more,
    )
    for row in select(
        judgements.order_by("trial__participant", "trial_id"),
        *("win", "draw", "fun", "p1_skill", "p2_skill", "think_ms", "response_ms", "answered_at"),
        "after_cut_short",
        *more,
        **person_at("trial__participant"),
        block="trial__block__key",
        round="trial__round",
        condition="trial__condition",
        game="trial__game__code",
        trial="trial__number",
        rule_text="trial__rule_text",
    ):
        predicted = model.get(row["game"])
        yield row | {
            "status": statuses[row["participant"]],
            "payoff": payoff(row["win"], row["draw"]),
            "model_payoff": predicted and predicted.games.payoff,
            "model_agent": predicted and predicted.pool.agent,
            "model_n": predicted and len(predicted.games),
            "model_pool": predicted and predicted.pool.pk,
        }


JUDGEMENT_COLUMNS = (
    *PERSON,
    STATUS,
    GAME,
    CONDITION,
    Column("trial", "integer", "The game's place in this person's order; not published."),
    *SLIDERS,
    Column("model_payoff", "number", "The mean outcome of the whole pool; empty until run."),
    Column("model_agent", "string", "The agent that played the pool."),
    Column("model_n", "integer", "The pool's size."),
    Column("model_pool", "integer", "The pool's id, as in predictions.csv."),
    browser_time("think_ms", "Time with the rules and any scratchpad, or with the replay"),
    browser_time("response_ms", "Time with the sliders"),
    Column("answered_at", "datetime", "By the server's clock."),
    free_text("rule_text", "The rules as they were shown."),
    Column("after_cut_short", "boolean", "Whether an earlier block of theirs ended early."),
)
