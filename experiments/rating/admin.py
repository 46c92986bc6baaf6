from typing import Any

from django.contrib import admin

from experiments.admin.participants import ReadOnlyAdmin
from experiments.admin.studies import NewStudyForm, StudyAdmin
from experiments.models import Study
from experiments.rating.models import CreatedGame, RatingStudy
from experiments.rating.presets import PRESETS, create_study


@admin.register(RatingStudy)
class RatingStudyAdmin(StudyAdmin):
    add_form = NewStudyForm.with_presets(PRESETS)
    task_fields = [
        "games_per_person",
        "think_seconds",
        "practice_side",
        "create_game",
        "create_seconds",
    ]

    def create(self, preset: str, **fields: Any) -> Study:
        return create_study(preset, **fields)


@admin.register(CreatedGame)
class CreatedGameAdmin(ReadOnlyAdmin):
    study_path = "participant__study"
    list_display = fields = ("participant", "board_size", "rules", "win", "draw", "fun")
    list_filter = ["participant__kind"]
    list_select_related = ["participant"]
