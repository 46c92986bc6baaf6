"""What the site adds to the admin of every model, so that no form can be left without it."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.contrib.admin.utils import unquote
from django.db import transaction
from django.http import HttpRequest, HttpResponse

from experiments.researchers.editing import Edit
from experiments.researchers.forms import NUMBER_FIELDS
from groundwork.errors import InputError


class CarefulAdmin(admin.ModelAdmin):
    """A stale page overwrites nothing that it did not change, and a refused save keeps its input.

    To refuse a save, raise an `InputError` at any point of it.
    """

    formfield_overrides = NUMBER_FIELDS

    def changeform_view(
        self, request: Any, object_id: str | None = None, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        request.edit = Edit(request)
        if request.method != "POST":
            return super().changeform_view(request, object_id, *args, **kwargs)
        try:
            with transaction.atomic():
                self._lock(request, object_id)
                return super().changeform_view(request, object_id, *args, **kwargs)
        except InputError as error:
            # Django offers no way back from saving to the form, so the form is sent through again.
            request.refusal = (request.edit.only_change, f"Nothing was saved. {error}")
            request.edit = Edit(request)
            return super().changeform_view(request, object_id, *args, **kwargs)

    def _lock(self, request: HttpRequest, object_id: str | None) -> None:
        row = self.get_object(request, unquote(object_id)) if object_id else None
        if row:
            self.model._base_manager.select_for_update(no_key=True).filter(pk=row.pk).first()

    def get_form(self, request: Any, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        base: Any = super().get_form(request, obj, change=change, **kwargs)

        class MergedForm(base):  # type: ignore[misc]
            def __init__(self, *args: Any, **kwargs: Any) -> None:
                super().__init__(*args, **kwargs)
                if change:
                    request.edit.merge(self)
                if hasattr(request, "refusal"):
                    self.add_error(*request.refusal)

        return MergedForm

    def get_formsets_with_inlines(self, request: HttpRequest, obj: Any = None) -> Iterator[Any]:
        for formset, inline in super().get_formsets_with_inlines(request, obj):
            read_only = not inline.has_change_permission(request, obj)
            yield _merged(formset, request, read_only=read_only), inline


def _merged(base: Any, request: Any, *, read_only: bool) -> Any:
    class MergedFormSet(base):  # type: ignore[misc]
        def __init__(self, *args: Any, **kwargs: Any) -> None:
            super().__init__(*args, **kwargs)
            request.edit.merge_rows(self, read_only=read_only)

    return MergedFormSet
