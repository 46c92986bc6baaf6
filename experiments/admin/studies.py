"""The settings form, which each kind of study subclasses."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.utils.html import format_html

from experiments import recruiters
from experiments.admin import inlines
from experiments.admin.forms import describe_changes
from experiments.history import without_ids
from experiments.lifecycle import require_runnable
from experiments.models import Study
from experiments.predictions import queue_predictions
from games.models import GameSet


class NewStudyForm(forms.ModelForm):
    """Each kind adds the fields that choose its games."""

    recruiter = forms.ChoiceField(choices=recruiters.CHOICES, required=False)

    @classmethod
    def with_presets(cls, presets: Mapping[str, str]) -> type["NewStudyForm"]:
        choices, first = list(presets.items()), next(iter(presets))
        preset = forms.ChoiceField(choices=choices, initial=first, widget=forms.RadioSelect)
        return type(cls.__name__, (cls,), {"preset": preset})


class NewStudyOfSetsForm(NewStudyForm):
    game_sets = forms.ModelMultipleChoiceField(
        GameSet.objects.all(),
        required=False,
        label="Sets of games",
        help_text="With none chosen, the paper's. The sets are copied, and each participant gets "
        "one of them and tic-tac-toe.",
    )

    def clean(self) -> dict[str, Any]:
        if chosen := self.cleaned_data.pop("game_sets", None):
            self.cleaned_data["sets"] = [[game.code for game in own.games.all()] for own in chosen]
        return super().clean() or {}


class StudyAdmin(admin.ModelAdmin):
    add_form: type[NewStudyForm]
    add_fields: Sequence[str] = ()  # settings to ask for at once, besides the form's own fields
    task_fields: Sequence[str]
    game_fields = ["games", "anchors"]
    own_inlines: list[Any] = []

    list_display = ["name", "slug", "status", "started", "completed", "simulated", "created_at"]
    list_display_links = None
    list_filter = ["status"]
    search_fields = ["title", "slug"]
    filter_horizontal = ["games", "anchors", "members"]
    change_form_template = "admin/study/settings.html"
    view_on_site = False

    def create(self, preset: str, **fields: Any) -> Study:
        raise NotImplementedError

    def follow_edit(self, study: Any, before: Any) -> None:
        """Bring whatever is derived from the settings in line with them."""

    def get_queryset(self, request: HttpRequest) -> QuerySet[Study]:
        return self.model.objects.visible_to(request.user).with_counts().order_by("-created_at")  # type: ignore[no-any-return]

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any
    ) -> Any:
        return super().get_form(
            request, obj, change, **(kwargs if obj else kwargs | {"form": self.add_form})
        )

    def get_fieldsets(self, request: HttpRequest, obj: Study | None = None) -> Any:
        if obj is None:
            own = [name for name in self.add_form.declared_fields if name != "preset"]
            return [
                (None, {"fields": ["preset", "title", "slug", *self.add_fields, *own, "contact"]})
            ]
        sections = {
            "Games": self.game_fields,
            "Recruiter and pay": [
                *("person_param", "study_param", "submission_param"),
                *("currency", "reward", "bonus_cap", "expected_minutes", "idle_minutes"),
            ],
            "Model": ["agent", "pool_size", "model_seed"],
            "Researchers": ["members"],
        }
        return [
            (None, {"fields": ["title", "slug", "contact"]}),
            (
                "Task",
                {"fields": ["condition", "target", *self.task_fields, "quiz_attempts", "seed"]},
            ),
            *((name, {"fields": own, "classes": ["collapse"]}) for name, own in sections.items()),
        ]

    def get_prepopulated_fields(self, request: HttpRequest, obj: Any = None) -> dict[str, Any]:
        return {} if obj else {"slug": ["title"]}

    def get_inlines(self, request: HttpRequest, obj: Study | None) -> Any:
        parts = [inlines.QuizInline, inlines.SurveyInline, inlines.RuleTextInline]
        return [*self.own_inlines, *parts, inlines.ExitInline] if obj else []

    def get_readonly_fields(self, request: HttpRequest, obj: Study | None = None) -> Any:
        return obj.FROZEN_FIELDS if obj and obj.frozen_at else ()

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        # The form's own instance takes on whatever was typed, valid or not.
        saved = self.get_object(request, object_id)
        return super().change_view(request, object_id, form_url, {"saved": saved})

    def save_form(self, request: HttpRequest, form: Any, change: bool) -> Any:
        if change:
            form.before = self.model.objects.get(pk=form.instance.pk)
            return super().save_form(request, form, change)
        recruiter = recruiters.RECRUITERS[form.cleaned_data.pop("recruiter") or "open"]
        study = self.create(owner=request.user, **form.cleaned_data)
        recruiters.use_recruiter(study, recruiter)
        return study

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        if not change:
            return
        super().save_related(request, form, formsets, change)
        study = form.instance
        self.follow_edit(study, form.before)
        if study.status in (Study.Status.OPEN, Study.Status.PAUSED):
            require_runnable(study)
        if study.predictions.exists():
            queue_predictions(study)

    def construct_change_message(
        self, request: HttpRequest, form: Any, formsets: Any, add: bool = False
    ) -> Any:
        if add:
            return f"Created from the preset “{form.cleaned_data['preset']}”."
        return without_ids(request.user, form.instance, describe_changes(form, *formsets))

    def response_post_save_add(self, request: HttpRequest, obj: Study) -> HttpResponseRedirect:
        return redirect(obj)

    def response_post_save_change(self, request: HttpRequest, obj: Study) -> HttpResponseRedirect:
        return redirect(obj)

    @admin.display(description="Study", ordering="title")
    def name(self, study: Study) -> str:
        return format_html('<a href="{}">{}</a>', study.get_absolute_url(), study.title)

    def started(self, study: Any) -> int:
        return int(study.started)

    def completed(self, study: Any) -> int:
        return int(study.completed)

    def simulated(self, study: Any) -> int:
        return int(study.simulated)
