from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from experiments.admin.participants import ReadOnlyAdmin
from experiments.admin.studies import NewStudyForm, StudyAdmin
from experiments.models import Study
from experiments.tasks.rating.models import CreatedGame, RatingStudy
from experiments.tasks.rating.presets import PRESETS, create_study
from games.models import GameSet


class NewRatingForm(NewStudyForm):
    game_set = forms.ModelChoiceField(
        GameSet.objects.all(),
        required=False,
        empty_label="The paper's 121 games",
        label="Games",
        help_text="The set's games are copied. Everybody also gets tic-tac-toe.",
    )


@admin.register(RatingStudy)
class RatingStudyAdmin(StudyAdmin):
    add_form = NewRatingForm.with_presets(PRESETS)
    task_fields = [
        "games_per_person",
        "think_seconds",
        "practice_side",
        "create_game",
        "create_seconds",
    ]

    def create(self, preset: str, **fields: Any) -> Study:
        game_set = fields.pop("game_set")
        return create_study(preset, games=game_set and game_set.games.all(), **fields)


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
