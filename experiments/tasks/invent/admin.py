"""Invented games in admin: their list, and a participant's own."""

from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from experiments.models import Block, Participant
from experiments.researchers.records import RECORDS, BlockFilter, Cells, ReadOnlyAdmin, Record
from experiments.tasks.invent.models import CreatedGame


@admin.register(CreatedGame)
class CreatedGameAdmin(ReadOnlyAdmin):
    study_path = "participant__study"
    tab_title = "Inventions"
    block_path = "block"
    list_display = fields = (
        *("participant", "in_block", "board_size", "rules", "code"),
        *("win", "draw", "fun"),
    )
    list_filter = [BlockFilter, "participant__kind"]
    list_select_related = ["participant", "block"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        """Django would link the participant, whether or not their page may be seen."""
        if request.user.has_perm("experiments.view_participant"):
            return self.fields
        return ("pseudonym", *self.fields[1:])

    def pseudonym(self, game: CreatedGame) -> str:
        return game.participant.pseudonym

    @admin.display(description="Block", ordering="block__order")
    def in_block(self, game: CreatedGame) -> str:
        return game.block.key


def _inventions(participant: Participant, block: Block) -> Iterable[Cells]:
    games = participant.created_games.filter(block=block)
    return games.values_list("board_size", "rules", "code", "win", "draw", "fun")


RECORDS.append(
    Record(
        "Invented game",
        ("Board size", "Rules", "Code", "Win", "Draw", "Fun"),
        _inventions,
        permission="rating.view_createdgame",
        prose_columns=(1,),
    )
)
