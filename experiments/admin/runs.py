"""Model runs. Their admin is here, above `modeling`, because a run can take a study's games."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from experiments.models import Study
from experiments.researchers.downloads import csv_file
from experiments.researchers.forms import offer
from experiments.researchers.owned import OwnedAdmin
from experiments.researchers.pages import render_admin
from games.models import Game, GameSet
from groundwork.errors import InputError
from groundwork.jobs.progress import with_progress
from modeling.agents.specs import agent_names
from modeling.models import Run
from modeling.runs import COLUMNS, draft_run, results_of, start_run


class RunForm(forms.ModelForm):
    game_set = forms.ModelChoiceField(GameSet.objects.all(), required=False, label="Add a set")
    study = forms.ModelChoiceField(
        Study.objects.none(), required=False, label="Add a study's games"
    )

    studies: QuerySet[Study]  # those that the researcher may see

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        offer(self, "study", self.studies.order_by("slug"))
        agents = self.fields.get("agents")
        if agents:  # unless the researcher may only view
            names = ", ".join(agent_names())
            agents.help_text = f"One a line, from {names}; or as in expert:iterations=40."
            agents.widget.attrs["rows"] = 4

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        games = set(given.get("games", ()))
        if given.get("game_set"):
            games.update(given["game_set"].games.all())
        if given.get("study"):
            games.update(given["study"].all_games)
        if not games:
            raise forms.ValidationError("Choose a set, a study or some games.")
        given["games"] = Game.objects.filter(pk__in=[game.pk for game in games])
        return given


@admin.register(Run)
class RunAdmin(OwnedAdmin):
    form = RunForm
    fields = [
        "title",
        "agents",
        "pool_size",
        "seed",
        "solver_seconds",
        "game_set",
        "study",
        "games",
    ]
    filter_horizontal = ["games"]
    list_display = ["name", "agents", "pool_size", "created_at"]
    list_display_links = None

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        form.drafts = draft_run(obj, list(form.cleaned_data["games"]))
        super().save_model(request, obj, form, change)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        start_run(form.instance, form.drafts)

    def response_post_save_add(self, request: HttpRequest, obj: Run) -> HttpResponseRedirect:
        return redirect("admin:modeling_run_results", obj.pk)

    response_post_save_change = response_post_save_add

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.results)
        return [path("<int:pk>/results/", view, name="modeling_run_results"), *super().get_urls()]

    def results(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_view_or_change_permission(request):
            raise PermissionDenied
        run = get_object_or_404(self.get_queryset(request), pk=pk)
        jobs = with_progress(run.jobs.all())
        if "part" in request.GET:
            return render(request, "admin/progress.html", {"jobs": jobs})
        try:
            rows = list(results_of(run))
        except InputError as error:  # its agent's package is gone
            messages.error(request, str(error))
            return redirect("admin:modeling_run_change", pk)
        if "csv" in request.GET:
            return csv_file(f"run-{pk}", COLUMNS, rows)
        return render_admin(request, "run", run.title, run=run, jobs=jobs, rows=rows)

    @admin.display(description="Run", ordering="title")
    def name(self, run: Run) -> str:
        url = reverse("admin:modeling_run_results", args=[run.pk])
        return format_html('<a href="{}">{}</a>', url, run.title)
