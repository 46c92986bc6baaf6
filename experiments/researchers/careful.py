"""What the site adds to the admin of every model, so that no form can be left without it."""

from collections.abc import Callable, Iterator
from typing import Any

from django.contrib import admin
from django.contrib.admin.utils import unquote
from django.http import HttpRequest, HttpResponse

from experiments.researchers.editing import Edit
from experiments.researchers.forms import NUMBER_FIELDS
from experiments.researchers.saving import BeginSaving, check_then_save
from groundwork.errors import InputError


class CarefulAdmin(admin.ModelAdmin):
    """A stale page overwrites nothing that it did not change, and a refused save keeps its input.

    To refuse a save, raise an `InputError` at any point of it. The transaction begins in
    `save_model`, so an admin that overrides that must call it.
    """

    formfield_overrides = NUMBER_FIELDS
    _changeform_view: Callable[..., HttpResponse]
    _delete_view: Callable[..., HttpResponse]

    def changeform_view(
        self,
        request: Any,
        object_id: str | None = None,
        form_url: str = "",
        extra_context: Any = None,
    ) -> HttpResponse:
        def attempt(begin_saving: BeginSaving) -> HttpResponse:
            request.edit = Edit(request)
            request.begin_saving = begin_saving
            # Django's public view is this one inside a transaction.
            return self._changeform_view(request, object_id, form_url, extra_context)

        if request.method != "POST":
            return attempt(lambda: None)
        row = self.get_object(request, unquote(object_id)) if object_id else None
        try:
            return check_then_save(row, attempt)
        except InputError as error:
            # Django offers no way back from saving to the form, so the form is sent through again.
            request.refusal = (request.edit.only_change, f"Nothing was saved. {error}")
            return attempt(lambda: None)

    def save_model(self, request: Any, obj: Any, form: Any, change: bool) -> None:
        request.begin_saving()
        super().save_model(request, obj, form, change)

    def delete_view(
        self, request: HttpRequest, object_id: str, extra_context: Any = None
    ) -> HttpResponse:
        """Without Django's transaction, so that `delete_model` can delete in portions."""
        return self._delete_view(request, object_id, extra_context)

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
