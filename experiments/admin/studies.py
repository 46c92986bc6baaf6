"""A study's Settings page, and the list of studies."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.utils.html import format_html

from experiments.admin.inlines import ExitInline, RuleTextInline
from experiments.blocks.checks import require_runnable
from experiments.design import lifecycle
from experiments.design.editing import editing
from experiments.design.launch import warnings_about_rewording
from experiments.design.translating import some_of, translate_study
from experiments.models import RuleText, Study
from experiments.predictions.self_play import follow_with_predictions
from experiments.researchers.access import may, may_any, owns, readable_studies
from experiments.researchers.amounts import QueriesAmounts
from experiments.researchers.forms import describe_changes, offer
from experiments.researchers.history import without_ids
from experiments.researchers.language_field import language_field
from groundwork.errors import Refused
from groundwork.languages.catalogues import name_of

_LABELS = {
    "people": "People wanted in each arm",
    "spare_places": "Spare places for replacements",
    "seed": "Seed for giving out games and conditions",
    "reward": "Reward for completing",
    "bonus_cap": "Cap per person on all bonuses",
    "expected_minutes": "Minutes that people are told it takes",
    "idle_minutes": "Idle minutes before a place is given out again",
    "agent": "Agent that makes the predictions",
    "pool_size": "Simulated matches of each game",
    "model_seed": "Seed for the simulations",
    "members": "Other researchers on this study",
}
_HINTS = {
    "expected_minutes": "The consent form says so. The Design page has an estimate.",
    "seed": "The same seed gives the same order again.",
    "idle_minutes": "Counted from a person's last sign of life.",
    "pool_size": "More give steadier predictions, and take longer.",
    "members": "They can edit, run, pay, export and clone it.",
}


class SettingsForm(QueriesAmounts, forms.ModelForm):
    class Meta:
        labels = _LABELS
        help_texts = _HINTS
        widgets = {"members": forms.CheckboxSelectMultiple}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        study = self.instance
        if "language" in self.fields:  # unless the study is frozen
            self.fields["language"] = language_field(study.language)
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


def _has_right(request: HttpRequest, verb: str, study: Study | None) -> bool:
    return may(request.user, verb, study.kind) if study else may_any(request.user, verb)


def _translate(request: HttpRequest, study: Study, source: str) -> None:
    with editing(study):
        kept = translate_study(study, source=source)
    messages.success(
        request,
        f"The default words are now in {name_of(study.language)}. Your own, such as the title, "
        "pages of text and the factors' texts, are not translated.",
    )
    if kept:
        messages.warning(request, f"Kept as you worded them: {some_of(kept)}.")


@admin.register(Study)
class StudyAdmin(admin.ModelAdmin):
    form = SettingsForm

    list_display = ["name", "slug", "status", "started", "completed", "simulated", "created_at"]
    list_display_links = None
    list_filter = ["status"]
    search_fields = ["title", "slug"]
    change_form_template = "admin/study/settings.html"
    delete_confirmation_template = "admin/delete.html"
    actions = None  # studies are deleted one at a time, each by its owner
    view_on_site = False
    inlines = [RuleTextInline, ExitInline]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Study]:
        return readable_studies(request.user).with_counts().order_by("-created_at")

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        may_hand_over = owns(request.user, obj) and self.has_change_permission(request, obj)
        folded = {
            "Model": ["agent", "pool_size", "model_seed"],
            "Researchers": ["owner" if may_hand_over else "owned_by", "members"],
            "Giving out places": ["idle_minutes", "seed"],
            "The link": ["link_params"],
        }
        fieldsets: list[Any] = [
            (None, {"fields": ["title", "slug", "contact", "language"]}),
            ("People", {"fields": ["people", "spare_places"]}),
            ("Pay and time", {"fields": ["currency", "reward", "bonus_cap", "expected_minutes"]}),
        ]
        for heading, names in folded.items():
            fieldsets.append((heading, {"fields": names, "classes": ["collapse"]}))
        return fieldsets

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        return db_field.formfield(**options)  # without admin's hint to hold down Control

    def get_readonly_fields(self, request: HttpRequest, obj: Study | None = None) -> Any:
        frozen = obj.FROZEN_FIELDS if obj and obj.frozen_at else ()
        return ["owned_by", *frozen]

    def has_view_permission(self, request: HttpRequest, obj: Study | None = None) -> bool:
        return _has_right(request, "view", obj) or _has_right(request, "change", obj)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return may_any(request.user, "add")

    def has_change_permission(self, request: HttpRequest, obj: Study | None = None) -> bool:
        return _has_right(request, "change", obj)

    def has_delete_permission(self, request: HttpRequest, obj: Study | None = None) -> bool:
        is_theirs = obj is None or owns(request.user, obj)
        return is_theirs and _has_right(request, "delete", obj)

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect("new_study")

    def delete_view(
        self, request: HttpRequest, object_id: str, extra_context: Any = None
    ) -> HttpResponse:
        study = self.get_object(request, object_id)
        if study and not owns(request.user, study):
            raise PermissionDenied("Only a study's owner, or a superuser, can delete it.")
        try:
            return super().delete_view(request, object_id, extra_context)
        except Refused:  # somebody has just started, which the page now says
            return redirect(request.path)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django's own list takes previews for records that nobody may delete."""
        [study] = objs
        data = (
            "all its imported data" if study.citation else "its previews and simulated participants"
        )
        doomed = [f"The study {study}, with {data}."]
        return doomed, {"studies": 1}, set(), lifecycle.obstacles_to_deleting(study)

    def delete_model(self, request: HttpRequest, obj: Study) -> None:
        lifecycle.delete_study(obj)
        super().log_deletions(request, [obj])  # type: ignore[arg-type]

    def log_deletions(self, request: HttpRequest, queryset: Any) -> Any:
        """Django would log a deletion before it is certain."""

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        # The form's own instance takes on whatever was typed, valid or not.
        saved = self.get_object(request, object_id)
        context = {"saved": saved, "show_save_and_add_another": False}
        return super().change_view(request, object_id, form_url, context)

    def save_form(self, request: HttpRequest, form: Any, change: bool) -> Any:
        stored = Study.objects.get(pk=form.instance.pk)
        form.previous_owner_id = stored.owner_id
        form.previous_language = stored.language
        return super().save_form(request, form, change)

    def save_model(self, request: HttpRequest, obj: Study, form: Any, change: bool) -> None:
        if obj.status in (Study.Status.OPEN, Study.Status.PAUSED):
            require_runnable(obj)  # its blocks see the new values, before the lock is taken
        super().save_model(request, obj, form, change)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        study = form.instance
        if form.previous_owner_id not in (None, study.owner_id):
            study.members.add(form.previous_owner_id)
        if study.language != form.previous_language:
            _translate(request, study, form.previous_language)
        if study.predictions.exists():
            follow_with_predictions(study)
        if any(rows.model is RuleText and rows.has_changed() for rows in formsets):
            for warning in warnings_about_rewording(study):
                messages.warning(request, warning)

    def construct_change_message(
        self, request: HttpRequest, form: Any, formsets: Any, add: bool = False
    ) -> Any:
        return without_ids(request.user, form.instance, describe_changes(form, *formsets))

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
