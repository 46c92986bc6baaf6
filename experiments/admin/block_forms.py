"""The forms on a block's page. They follow from what the block's task says about itself."""

from typing import Any

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS
from django.db import models
from django.db.models import Q
from django.http import HttpRequest

from experiments.admin.game_picker import GamesField, store_new_games
from experiments.admin.texts import TextsForm
from experiments.blocks.items import MAX_ITEMS
from experiments.blocks.registry import task_of
from experiments.blocks.settings import settings_in
from experiments.blocks.task import Games, Task
from experiments.design.editing import copy_stored_set
from experiments.models import Block, Study, StudySet
from experiments.researchers.access import readable_studies
from experiments.researchers.amounts import QueriesAmounts
from experiments.researchers.editing import Edit
from experiments.researchers.forms import NO_CHANGES, NUMBER_FIELDS, describe_changes, offer
from games.models import GameSet
from groundwork.numbers import WholeNumberField
from groundwork.text_fields import TextField

_TAKES_ITS_GAMES = (
    "The block now takes its games from another. "
    "To keep the games that you added, choose “This block's own games”. "
    "To give them up, go back to Design."
)
_KEY_TAKEN = (
    "Another item has this key, or has it until you save. To swap or reuse a key, "
    "first give that item another key or delete it, and save."
)
_NAME_TAKEN = (
    "Another set has this name, or has it until you save. To swap or reuse a name, "
    "first give that set another name or delete it, and save."
)


class StoredSetsField(forms.ModelMultipleChoiceField):
    def clean(self, value: Any) -> Any:
        try:
            return super().clean(value)
        except OverflowError:  # SQLite's answer to a list with a key that is too large
            raise forms.ValidationError("Choose among the sets that are listed.") from None


class BlockForm(QueriesAmounts, forms.ModelForm):
    """The block's name, its task's settings, and where its games and recorded data come from."""

    games = GamesField(label="Games", required=False)
    anchors = GamesField(
        label="Games for everybody",
        required=False,
        help_text="Every person gets these, besides their share of the others.",
    )
    stored_sets = StoredSetsField(
        GameSet.objects.all(),
        required=False,
        label="Copy stored sets",
        widget=forms.CheckboxSelectMultiple({"class": "in-columns"}),
        help_text="Their games are added when you save. Later changes to a stored set do not "
        "reach the block.",
    )

    class Meta:
        model = Block
        fields = ["key", "skip", "shuffle", "games_from", "games", "anchors", "source"]
        labels = {"key": "Short name of the block", "games_from": "Where the games come from"}
        help_texts = {
            "skip": "Nobody gets the block, but it keeps its settings.",
            "games_from": "With an earlier block, each person gets the games that they had "
            "there, and this block's own games are removed.",
        }

    def __init__(self, data: Any, files: Any, task: Task, user: Any) -> None:
        super().__init__(data, files, instance=task.block, label_suffix="")
        self.task = task
        self._offer_games(user)
        self._offer_sources(user)
        self.settings = settings_in(task.settings_class)
        for setting in self.settings:
            self.fields[setting.name] = setting.form_field
            self.initial[setting.name] = getattr(task.settings, setting.name)

    def _offer_games(self, user: Any) -> None:
        block = self.instance
        earlier = block.study.blocks.filter(order__lt=block.order)
        with_games = [other.pk for other in earlier if task_of(other).games != Games.NONE]
        offered = Q(pk__in=with_games) | Q(pk=block.games_from_id)
        offer(self, "games_from", block.study.blocks.filter(offered))
        games_from: Any = self.fields["games_from"]
        games_from.empty_label = "This block's own games"
        games_from.label_from_instance = lambda other: f"The same games as in “{other}”"
        for field in self.fields.values():
            if isinstance(field, GamesField):
                field.takes_new_games = user.has_perm("games.add_game")
        if self.task.games != Games.LIST:
            del self.fields["games"]
        if self.task.games == Games.NONE:
            for name in ("games_from", "anchors", "stored_sets"):
                del self.fields[name]

    def _offer_sources(self, user: Any) -> None:
        if not self.task.source_label:
            del self.fields["source"]
            return
        sources = self.task.sources(readable_studies(user))
        offered = Q(pk__in=sources.values("pk")) | Q(pk=self.instance.source_id)
        self.fields["source"] = forms.ModelChoiceField(
            Study.objects.filter(offered).order_by("slug"),
            required=False,
            label=self.task.source_label,
            empty_label=self.task.without_a_source,
            help_text="A study of yours, or an imported one.",
        )

    def clean_key(self) -> str:
        key: str = self.cleaned_data["key"]
        if self.instance.study.blocks.filter(key=key).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError("Another block of this study has that name.")
        return key

    def common_settings(self) -> list[forms.BoundField]:
        names = [setting.name for setting in self.settings if setting.common]
        if self.task.source_label:
            names.append("source")
        return [self[name] for name in names]

    def other_settings(self) -> list[forms.BoundField]:
        return [self[setting.name] for setting in self.settings if not setting.common]

    def other_settings_have_errors(self) -> bool:
        return any(field.errors for field in self.other_settings())


class SetForm(forms.ModelForm):
    games = GamesField(label="Games in the set")

    class Meta:
        model = StudySet
        fields = ["name", "games"]
        labels = {"name": "Name of the set"}
        help_texts = {"name": "If it is empty, the set is named after its games."}
        error_messages = {NON_FIELD_ERRORS: {"unique_together": _NAME_TAKEN}}

    def __init__(self, *, user: Any, **options: Any) -> None:
        super().__init__(**options)
        games: Any = self.fields["games"]
        games.takes_new_games = user.has_perm("games.add_game")
        self.fields["name"].required = False

    def clean(self) -> dict[str, Any] | None:
        name: Any = self.fields["name"]
        if self.cleaned_data.get("name") == "":
            codes = "; ".join(game.code for game in self.cleaned_data.get("games", []))
            self.cleaned_data["name"] = codes[: name.max_length].strip()
        return super().clean()

    def summary(self) -> str:
        return f"{self.instance}: {'; '.join(map(str, self.initial['games']))}"


class ItemForm(forms.ModelForm):
    order = WholeNumberField(
        label="Place in the list",
        required=False,
        min_value=0,
        max_value=10_000,
        help_text="Empty puts it last.",
    )

    def summary(self) -> str:
        condition = self.initial["condition"]
        return f"{self.instance} ({condition} only)" if condition else str(self.instance)

    def save(self, commit: bool = True) -> Any:
        item = self.instance
        if self.cleaned_data["order"] is None:
            siblings = type(item).objects.filter(block=item.block)
            item.order = siblings.aggregate(last=models.Max("order", default=0))["last"] + 1
        return super().save(commit)


def _item_field(column: Any, **options: Any) -> Any:
    if isinstance(column, models.TextField):
        options |= {"form_class": TextField, "widget": forms.Textarea({"rows": 3})}
    for column_class, overrides in NUMBER_FIELDS.items():
        if isinstance(column, column_class):
            options |= overrides
    return column.formfield(**options)


def _item_formset(model: Any) -> Any:
    return forms.inlineformset_factory(
        Block,
        model,
        form=ItemForm,
        fields="__all__",
        labels={"condition": "Asked in the condition"},
        error_messages={NON_FIELD_ERRORS: {"unique_together": _KEY_TAKEN}},
        formfield_callback=_item_field,
        extra=0,
        max_num=MAX_ITEMS,
        validate_max=True,
    )


class BlockForms:
    """All the forms of the page, merged with what others have saved since it was opened."""

    def __init__(self, request: HttpRequest, block: Block, *, may_edit: bool) -> None:
        data = request.POST if request.method == "POST" else None
        # A form puts what was typed into its instance, valid or not, so it gets its own copy.
        self._task = task_of(block.study.blocks.get(pk=block.pk))
        self.is_read_only = not may_edit or bool(block.study.frozen_at)
        files = request.FILES or None
        self.form = BlockForm(data, files, self._task, request.user)
        self.texts = TextsForm(data, block, prefix="texts")
        self.sets: Any = None
        self.items: Any = None
        if self._task.games == Games.SETS:
            formset = forms.inlineformset_factory(Block, StudySet, form=SetForm, extra=0)
            options = {"user": request.user}
            self.sets = formset(data, instance=block, prefix="sets", form_kwargs=options)
        if self._task.item_model:
            self.items = _item_formset(self._task.item_model)(data, instance=block, prefix="items")
        if self.is_read_only:
            _disable(self.form)
            _disable(self.texts)
        unused = self._task.unused_settings()
        self.still_editable = [
            setting.name
            for setting in self.form.settings
            if may_edit and setting.stays_editable and setting.name not in unused
        ]
        for name in self.still_editable:
            self.form.fields[name].disabled = False
        self.edit = Edit(request)
        self._merge()

    @property
    def _formsets(self) -> list[Any]:
        return [formset for formset in (self.sets, self.items) if formset is not None]

    def _merge(self) -> None:
        self.edit.merge(self.form)
        self.edit.merge(self.texts)
        for formset in self._formsets:
            self.edit.merge_rows(formset, read_only=self.is_read_only)
            if self.is_read_only:
                for row in formset:
                    _disable(row)

    @property
    def _takes_its_games(self) -> bool:
        return bool(self.form.cleaned_data.get("games_from"))

    def _formsets_to_save(self) -> list[Any]:
        if self.is_read_only:
            return []
        if self._takes_its_games:
            return [formset for formset in self._formsets if formset is not self.sets]
        return self._formsets

    def _changes_own_games(self) -> bool:
        in_lists = {"games", "anchors", "stored_sets"} & set(self.form.changed_data)
        return bool(in_lists) or (self.sets is not None and self.sets.has_changed())

    def is_valid(self) -> bool:
        self.form.is_valid()
        kept_its_lender = self._takes_its_games and "games_from" not in self.form.changed_data
        if kept_its_lender and not self.is_read_only and self._changes_own_games():
            self.form.add_error("games_from", _TAKES_ITS_GAMES)
        verdicts = [self.form.is_valid(), self.texts.is_valid()]
        verdicts += [formset.is_valid() for formset in self._formsets_to_save()]
        return all(verdicts)

    def describe_changes(self) -> str:
        changes = [
            describe_changes(self.form, *self._formsets_to_save()),
            describe_changes(self.texts),
        ]
        if self._takes_its_games and "games_from" in self.form.changed_data:
            changes.append("It has no games of its own now.")
        return " ".join(change for change in changes if change != NO_CHANGES) or NO_CHANGES

    def save(self) -> None:
        """Call it while `editing`."""
        store_new_games(self.form)
        if self.sets in self._formsets_to_save():
            for row in self.sets:
                store_new_games(row)
        block = self.form.save()
        block.texts = self.texts.cleaned_data
        given = self.form.cleaned_data
        names = [setting.name for setting in self.form.settings]
        self._task.change_settings(**{name: given[name] for name in names})
        for formset in self._formsets_to_save():
            formset.save()
        if self._takes_its_games:
            block.games.clear()
            block.anchors.clear()
            block.sets.all().delete()
        else:
            for game_set in given.get("stored_sets", []):
                copy_stored_set(block, game_set)

    def save_what_stays_editable(self) -> None:
        """All that can be saved once the study is frozen."""
        given = self.form.cleaned_data
        self._task.change_editable_settings(**{name: given[name] for name in self.still_editable})


def _disable(form: forms.BaseForm) -> None:
    for field in form.visible_fields():
        field.field.disabled = True
