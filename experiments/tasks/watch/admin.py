from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from experiments.admin.inlines import SetInline
from experiments.admin.studies import NewStudyOfSetsForm, StudyAdmin
from experiments.models import Study
from experiments.tasks.play.models import PlayStudy
from experiments.tasks.watch.models import WatchStudy
from experiments.tasks.watch.presets import PRESETS, create_study
from experiments.tasks.watch.sampling import follow_settings


class NewWatchForm(NewStudyOfSetsForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        sets = self.fields["game_sets"]
        sets.help_text += " A source that lacks the paper's games lends its sets."


@admin.register(WatchStudy)
class WatchStudyAdmin(StudyAdmin):
    add_form = NewWatchForm.with_presets(PRESETS)
    add_fields = ["source", "people_only"]
    task_fields = WatchStudy.TASK_FIELDS
    game_fields = [*WatchStudy.SOURCE_FIELDS, "matches_per_game", "anchors"]
    own_inlines = [SetInline]

    def create(self, preset: str, **fields: Any) -> Study:
        return create_study(preset, **fields)

    def follow_edit(self, study: WatchStudy, before: WatchStudy) -> None:
        follow_settings(study, before)

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any
    ) -> Any:
        """Matches come only from studies that this researcher may see."""
        form = super().get_form(request, obj, change, **kwargs)
        if "source" in form.base_fields:
            visible = PlayStudy.objects.visible_to(request.user)
            chosen = PlayStudy.objects.filter(pk=obj and obj.source_id)
            form.base_fields["source"] = forms.ModelChoiceField(
                (visible | chosen).order_by("slug"),
                required=False,
                empty_label="Model self-play",
                label="Matches from",
                help_text="A play study of yours, or the imported collins2026-play.",
            )
        return form
