from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from experiments.researchers.records import ReadOnlyAdmin
from experiments.tasks.invent.models import CreatedGame


@admin.register(CreatedGame)
class CreatedGameAdmin(ReadOnlyAdmin):
    study_path = "participant__study"
    list_display = fields = ("participant", "board_size", "rules", "win", "draw", "fun")
    list_filter = ["participant__kind"]
    list_select_related = ["participant"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        """Django would link the participant, whether or not their page may be seen."""
        if request.user.has_perm("experiments.view_participant"):
            return self.fields
        return ("pseudonym", *self.fields[1:])

    def pseudonym(self, game: CreatedGame) -> str:
        return game.participant.pseudonym
