"""Adding positions to a study's block: from the explorer's board, or from recorded matches."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.db import transaction

from experiments.admin.design import editing_as, may_edit
from experiments.models import Block
from experiments.researchers import history
from experiments.researchers.access import readable_studies
from experiments.tasks.positions.listed import MAX_POSITIONS
from experiments.tasks.positions.task import Positions
from groundwork.errors import Refused

Row = dict[str, str]


class BlockField(forms.ModelChoiceField):
    """The positions blocks that a researcher may add to."""

    def __init__(self, user: Any) -> None:
        studies = readable_studies(user).filter(frozen_at=None, blocks__task="positions")
        editable = [study for study in studies.distinct() if may_edit(user, study)]
        blocks = Block.objects.filter(study__in=editable, task="positions")
        gone = "That block has been removed or frozen, or is not yours to change."
        super().__init__(
            blocks.select_related("study").order_by("-study", "order"),
            label="Add to the block",
            empty_label=None,
            error_messages={"invalid_choice": gone},
        )

    def label_from_instance(self, block: Any) -> str:
        return f"{block.study.slug}: {block.key}"


@transaction.atomic
def add_positions(
    user: Any, block: Block, choose: Callable[[Positions], list[Row]], note: str
) -> int:
    """`choose` sees the block under its study's lock. Return how many positions it has now."""
    with editing_as(user, block.study, only=[block]):
        stored = block.study.blocks.filter(pk=block.pk).first()
        if not stored:
            raise Refused("That block has been removed from the study.")
        task = Positions(stored)
        rows = [*task.settings.positions, *choose(task)]
        if len(rows) > MAX_POSITIONS:
            raise Refused(f"A block has at most {MAX_POSITIONS} positions, not {len(rows)}.")
        task.change_settings(positions=rows)
    history.record(user, block.study, f"Block “{block}”: {note}")
    return len(rows)


def add_one(user: Any, block: Block, row: Row) -> int:
    def unless_listed(task: Positions) -> list[Row]:
        if row in task.settings.positions:
            raise Refused("The block has this position already.")
        if task.settings.response == "choice" and not row["choices"]:
            raise Refused("People pick one of two moves in that block, so name two choices.")
        return [row]

    return add_positions(user, block, unless_listed, f"added {row['game']} after [{row['moves']}].")
