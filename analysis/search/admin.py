from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from analysis.models import Search
from analysis.models.searches import FINAL_FACTOR
from analysis.search.form import SearchForm
from analysis.search.running import COLUMNS, queue_search, results_of, save_top
from experiments.researchers.downloads import csv_file
from experiments.researchers.owned import OwnedAdmin
from experiments.researchers.pages import render_admin
from games import parse_code
from groundwork.errors import InputError
from groundwork.jobs.progress import with_progress


@admin.register(Search)
class SearchAdmin(OwnedAdmin):
    form = SearchForm
    list_display = ["title", "criterion", "rows", "columns", "k", "created_at"]

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        queue_search(form.instance)
        minutes = form.instance.rough_minutes
        if minutes > 5:
            messages.warning(
                request, f"It may take {minutes:,} minutes of one core. Deleting it stops it."
            )

    def response_add(self, request: HttpRequest, obj: Search, *_: Any, **__: Any) -> HttpResponse:
        return redirect("admin:analysis_search_change", obj.pk)

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        """A search never changes, so its page is its results."""
        if not self.has_view_permission(request):
            raise PermissionDenied
        search = get_object_or_404(
            self.get_queryset(request), pk=object_id if object_id.isdecimal() else 0
        )
        jobs = with_progress(search.jobs.all())
        rows = results_of(search)
        name_error = None
        if request.method == "POST":
            try:
                return self._save_set(request, search, request.POST.get("name", ""))
            except InputError as error:
                name_error = str(error)
        if "part" in request.GET:
            return render(request, "admin/progress.html", {"jobs": jobs})
        if "csv" in request.GET:
            return csv_file(f"search-{search.pk}", COLUMNS, rows)
        return render_admin(
            request,
            "search",
            search.title,
            search=search,
            jobs=jobs,
            rows=[row | {"rules": parse_code(row["game"])} for row in rows],
            final_n=FINAL_FACTOR * search.n,
            places=1 if search.funness else 3,
            name_error=name_error,
        )

    def _save_set(self, request: HttpRequest, search: Search, name: str) -> HttpResponse:
        if not request.user.has_perm("games.add_gameset"):
            raise PermissionDenied
        return redirect("admin:games_gameset_change", save_top(search, name).pk)
