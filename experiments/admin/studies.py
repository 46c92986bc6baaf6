"""The settings form, which each kind of study subclasses."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.utils.html import format_html

from experiments.admin import inlines
from experiments.design import lifecycle
from experiments.models import Study
from experiments.predictions.self_play import queue_predictions
from experiments.recruiting import recruiters
from experiments.researchers.access import owns
from experiments.researchers.amounts import QueriesAmounts
from experiments.researchers.forms import describe_changes, offer
from experiments.researchers.history import without_ids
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


class SettingsForm(QueriesAmounts, forms.ModelForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        study = self.instance
        researchers = Q(is_active=True, is_staff=True)
        if "members" in self.fields:  # unless the researcher may only view
            members = User.objects.filter(researchers | Q(pk__in=study.members.all()))
            offer(self, "members", members.order_by("username"))
        if "owner" in self.fields:
            owners = User.objects.filter(researchers | Q(pk=study.owner_id))
            offer(self, "owner", owners.order_by("username"))
            self.fields["owner"].required = study.owner_id is not None
            self.fields["owner"].help_text = (
                "Only the owner can delete the study or hand it over. "
                "An owner who hands it over becomes a member."
            )


@admin.register(Study)
class StudyAdmin(admin.ModelAdmin):
    form = SettingsForm
    add_form: type[NewStudyForm]
    add_fields: Sequence[str] = ()  # settings to ask for at once, besides the form's own fields
    task_fields: Sequence[str]
    game_fields = ["games", "anchors"]
    own_inlines: list[Any] = []

    list_display = ["name", "slug", "status", "started", "completed", "simulated", "created_at"]
    list_display_links = None
    list_filter = ["status"]
    search_fields = ["title", "slug"]
    filter_horizontal = ["members"]
    change_form_template = "admin/study/settings.html"
    delete_confirmation_template = "admin/delete.html"
    actions = None  # studies are deleted one at a time, each by its owner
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
        may_hand_over = owns(request.user, obj) and self.has_change_permission(request, obj)
        task = ["people", "spare_places", "seed"]
        sections = {
            "Pay and time": ["currency", "reward", "bonus_cap", "expected_minutes", "idle_minutes"],
            "Model": ["agent", "pool_size", "model_seed"],
            "Researchers": ["owner" if may_hand_over else "owned_by", "members"],
        }
        return [
            (None, {"fields": ["title", "slug", "contact"]}),
            ("Task", {"fields": task}),
            *((name, {"fields": own, "classes": ["collapse"]}) for name, own in sections.items()),
        ]

    def get_prepopulated_fields(self, request: HttpRequest, obj: Any = None) -> dict[str, Any]:
        return {} if obj else {"slug": ["title"]}

    def get_inlines(self, request: HttpRequest, obj: Study | None) -> Any:
        parts = [inlines.RuleTextInline]
        return [*self.own_inlines, *parts, inlines.ExitInline] if obj else []

    def get_readonly_fields(self, request: HttpRequest, obj: Study | None = None) -> Any:
        frozen = obj.FROZEN_FIELDS if obj and obj.frozen_at else ()
        return ["owned_by", *frozen]

    def has_delete_permission(self, request: HttpRequest, obj: Study | None = None) -> bool:
        is_theirs = obj is None or owns(request.user, obj)
        return is_theirs and super().has_delete_permission(request, obj)

    def delete_view(
        self, request: HttpRequest, object_id: str, extra_context: Any = None
    ) -> HttpResponse:
        study = self.get_object(request, object_id)
        if study and not owns(request.user, study):
            raise PermissionDenied("Only a study's owner, or a superuser, can delete it.")
        return super().delete_view(request, object_id, extra_context)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django's own list takes previews for records that nobody may delete."""
        [study] = objs
        if request.method == "POST":
            study.lock()  # the first participant may be arriving right now
        doomed = [f"The study {study}, with its previews and simulated participants."]
        return doomed, {"studies": 1}, set(), lifecycle.obstacles_to_deleting(study)

    def delete_model(self, request: HttpRequest, obj: Study) -> None:
        lifecycle.delete_study(obj)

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
        if form.before.owner_id not in (None, study.owner_id):
            study.members.add(form.before.owner_id)
        self.follow_edit(study, form.before)
        if study.status in (Study.Status.OPEN, Study.Status.PAUSED):
            lifecycle.require_runnable(study)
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
        has_left = not self.get_queryset(request).filter(pk=obj.pk).exists()
        return redirect("admin:index" if has_left else obj)

    @admin.display(description="Owner")
    def owned_by(self, study: Study) -> str:
        return str(study.owner or "Nobody")

    @admin.display(description="Study", ordering="title")
    def name(self, study: Study) -> str:
        return format_html('<a href="{}">{}</a>', study.get_absolute_url(), study.title)

    def started(self, study: Any) -> int:
        return int(study.started)

    def completed(self, study: Any) -> int:
        return int(study.completed)

    def simulated(self, study: Any) -> int:
        return int(study.simulated)
