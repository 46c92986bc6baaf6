"""New study: the choice of a preset, and each preset's form."""

from contextlib import nullcontext
from typing import Any, ClassVar

from django import forms
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from experiments.design import presets
from experiments.design.examples import EXAMPLES, import_example
from experiments.models import Study
from experiments.models.study import MIXED
from experiments.recruiting import recruiters
from experiments.researchers.access import may, may_any, readable_studies, require
from experiments.researchers.forms import offer
from experiments.researchers.language_field import language_field
from experiments.researchers.pages import done, render_admin
from games.models import GameSet
from groundwork.errors import InputError

_ASKS = {
    "outcome": "Outcome: who is likely to win, and how likely is a draw?",
    "fun": "Fun: how fun is the game?",
    "both": "Both, as two conditions: each person judges one of them",
}


def _ask_field(default: str) -> forms.ChoiceField:
    return forms.ChoiceField(
        label="What people judge",
        choices=list(_ASKS.items()),
        initial=default,
        widget=forms.RadioSelect,
    )


class EmptyForm(forms.ModelForm):
    """What every new study needs. The presets add to it."""

    kind: ClassVar[str] = MIXED
    heading: ClassVar[str] = "An empty study"
    about: ClassVar[str] = "Only consent and a debrief. Add any blocks, in any order."

    slug = forms.SlugField(
        label="Short name",
        max_length=50,
        required=False,
        help_text="Used in links and commands. If this is empty, it follows from the title.",
    )
    recruiter = forms.ChoiceField(choices=recruiters.CHOICES, required=False)
    field_order = ["title", "slug", "ask", "game_set", "game_sets", "source", "people_only"]

    class Meta:
        model = Study
        fields = ["title", "slug", "contact", "language"]

    def __init__(self, data: Any, user: Any) -> None:
        super().__init__(data)
        self.fields["language"] = language_field()

    def clean_slug(self) -> str:
        from_title = slugify(self.cleaned_data.get("title", ""))[:50]
        return self.cleaned_data["slug"] or from_title or "study"

    def create(self, **values: Any) -> Study:
        return presets.empty_study(**values)


class RatingForm(EmptyForm):
    kind = "rating"
    heading = "Rating study"
    about = (
        "People judge games from their rules alone, and then invent one. "
        "It starts with the paper's 121 games."
    )

    ask = _ask_field("outcome")
    game_set = forms.ModelChoiceField(
        GameSet.objects.all(),
        required=False,
        empty_label="The paper's 121 games",
        label="Games",
        help_text="The set's games are copied. Everybody also gets tic-tac-toe.",
    )

    def create(self, **values: Any) -> Study:
        game_set = values.pop("game_set")
        return presets.rating_study(games=game_set and game_set.games.all(), **values)


class SetsForm(EmptyForm):
    ask = _ask_field("both")
    game_sets = forms.ModelMultipleChoiceField(
        GameSet.objects.all(),
        required=False,
        label="Sets of games",
        widget=forms.CheckboxSelectMultiple({"class": "in-columns"}),
        help_text="With none ticked, the paper's. The sets are copied, and each participant gets "
        "one of them and tic-tac-toe.",
    )

    def clean(self) -> dict[str, Any]:
        sets = []
        for game_set in self.cleaned_data.pop("game_sets", []):
            sets.append([game.code for game in game_set.games.all()])
        if sets:
            self.cleaned_data["sets"] = sets
        return super().clean() or {}


class PlayForm(SetsForm):
    kind = "play"
    heading = "Play study"
    about = "Pairs meet in a lobby, play a match of each game live, and judge it afterwards."

    def create(self, **values: Any) -> Study:
        return presets.play_study(**values)


class WatchForm(SetsForm):
    kind = "watch"
    heading = "Watch study"
    about = "People watch recorded matches, predict the next move at three stops, and judge."

    source = forms.ModelChoiceField(
        Study.objects.none(),
        required=False,
        empty_label="Model self-play",
        label="Matches from",
        help_text="A study of yours in which people play, or the imported collins2026-play. "
        "If it lacks the paper's games, it lends its own sets.",
    )
    people_only = forms.BooleanField(
        label="Show only matches between people",
        required=False,
        initial=True,
        help_text="Without this, the source's model and simulated matches count too.",
    )

    def __init__(self, data: Any, user: Any) -> None:
        super().__init__(data, user)
        with_matches = readable_studies(user).filter(blocks__task="play")
        offer(self, "source", with_matches.distinct().order_by("slug"))

    def create(self, **values: Any) -> Study:
        return presets.watch_study(**values)


PRESETS = {"rating": RatingForm, "play": PlayForm, "watch": WatchForm, "empty": EmptyForm}


def choose(request: HttpRequest) -> HttpResponse:
    if not may_any(request.user, "add"):
        raise PermissionDenied("Your account may not add studies.")
    offered = [
        {"name": name, "heading": form.heading, "about": form.about}
        for name, form in PRESETS.items()
        if may(request.user, "add", form.kind)
    ]
    examples = {
        name: example
        for name, example in EXAMPLES.items()
        if may(request.user, "add", example.kind)
    }
    return render_admin(request, "new_study", "New study", presets=offered, examples=examples)


@require_POST
def create_example(request: HttpRequest, example: str) -> HttpResponse:
    if example not in EXAMPLES:
        raise Http404("There is no such example.")
    require(request.user, "add", EXAMPLES[example].kind)
    study = import_example(example, owner=request.user)
    message = f"Created from the example “{example}”, as a draft."
    return done(request, study, message, "study:design")


def create(request: HttpRequest, preset: str) -> HttpResponse:
    if preset not in PRESETS:
        raise Http404("There is no such preset.")
    form_class = PRESETS[preset]
    require(request.user, "add", form_class.kind)
    form = form_class(request.POST if request.method == "POST" else None, request.user)
    try:
        with transaction.atomic() if form.is_bound else nullcontext():
            if form.is_valid():
                study = _create(form, request.user)
                return done(request, study, f"Created from the preset “{preset}”.", "study:design")
    except InputError as error:
        form.add_error(None, str(error))
    return render_admin(request, "preset", form.heading, form=form)


def _create(form: EmptyForm, owner: Any) -> Study:
    values = dict(form.cleaned_data)
    recruiter = recruiters.RECRUITERS[values.pop("recruiter") or "open"]
    study = form.create(owner=owner, **values)
    recruiters.use_recruiter(study, recruiter)
    return study
