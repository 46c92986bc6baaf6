"""The page of a study's analysis plan."""

from collections import defaultdict
from itertools import islice
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from experiments.admin.design import may_edit
from experiments.design.contrasts import MOST_OFFERED, contrasts_of, impossible_contrasts
from experiments.design.plans import MAX_CONTRASTS, plan_fields, set_plan, unknown_in_the_plan
from experiments.models import Study
from experiments.researchers import history
from experiments.researchers.editing import Edit
from experiments.researchers.pages import done, render_page, saves_in_turn, study_page
from experiments.researchers.saving import BeginSaving
from groundwork.errors import Refused
from modeling.statistics.comparisons import Question
from modeling.statistics.plan import RULES, Plan, plan_in

_GONE = "The design does not allow “%(value)s”."


class PlanForm(forms.Form):
    exclude = forms.MultipleChoiceField(
        label="Leave out",
        help_text="Whoever withdraws or is erased is always left out.",
        choices=[(name, words.capitalize()) for name, words in RULES.items()],
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(
        self, data: Any, stored: Plan, offered: list[Question], impossible: list[str]
    ) -> None:
        super().__init__(data, initial=stored.as_json(), label_suffix="")
        self.impossible = impossible
        self.offered = offered
        self.is_cut_off = len(self.offered) == MOST_OFFERED
        self.keys = list(dict.fromkeys([*(asked.key for asked in self.offered), *stored.contrasts]))
        self.fields |= plan_fields()
        self.fields["contrasts"] = forms.MultipleChoiceField(
            choices=[(key, key) for key in self.keys],
            required=False,
            error_messages={"invalid_choice": _GONE},
        )

    def contrasts_by_measure(self) -> list[dict[str, Any]]:
        """Planned ones that are not on offer come first, so that they can be unticked."""
        labels: dict[str, dict[str, str]] = defaultdict(dict)
        for key in self.keys[len(self.offered) :]:
            heading = "Not allowed by the design" if key in self.impossible else "Also planned"
            labels[heading][key] = key
        for question in self.offered:
            labels[question.measure.words][question.key] = question.label
        ticked = set(self["contrasts"].value() or ())
        return [
            {"heading": heading, "labels": own_labels, "ticked": ticked & own_labels.keys()}
            for heading, own_labels in labels.items()
        ]

    def clean_contrasts(self) -> list[str]:
        ticked = set(self.cleaned_data["contrasts"])
        for key in self.impossible:
            if key in ticked:
                raise forms.ValidationError(f"{_GONE} Untick it.", params={"value": key})
        if len(ticked) > MAX_CONTRASTS:
            raise forms.ValidationError(f"A plan has at most {MAX_CONTRASTS} contrasts.")
        return [key for key in self.keys if key in ticked]

    def clean_exclude(self) -> list[str]:
        return [rule for rule in RULES if rule in self.cleaned_data["exclude"]]


@study_page
def edit_plan(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        study.require_unfrozen()
    elif study.frozen_at or not may_edit(request.user, study):
        plan = plan_in(study.plan) if study.plan else None
        return render_page(request, study, "plan", plan=plan)
    # These take a second in the largest designs, so they are never worked out under the lock.
    offered = list(islice(contrasts_of(study), MOST_OFFERED))
    impossible = impossible_contrasts(study)
    page: HttpResponse = _edit(request, study, offered=offered, impossible=impossible)
    return page


@saves_in_turn
def _edit(
    request: HttpRequest,
    study: Study,
    begin_saving: BeginSaving,
    offered: list[Question],
    impossible: list[str],
) -> HttpResponse:
    edit = Edit(request)
    stored = {"plan": study.plan}
    shown = edit.show("whole", stored)
    if "remove" in request.POST:
        if not study.plan:  # the button was pressed twice
            return redirect(request.path)
        if shown != stored:
            raise Refused("Nothing was removed: somebody changed the plan after you opened it.")
        begin_saving()
        set_plan(study, None)
        return done(request, study, "Removed the analysis plan.", "study:plan")
    form = PlanForm(request.POST or None, plan_in(study.plan), offered, impossible)
    edit.merge(form)
    if form.is_valid():
        plan = plan_in(form.cleaned_data)
        begin_saving()
        set_plan(study, plan)
        history.record(request.user, study, f"Saved the analysis plan. {_in_full(plan)}")
        messages.success(request, "Saved the analysis plan.")
        return redirect(request.path)
    unknown = list(unknown_in_the_plan(study))
    return render_page(request, study, "plan", form=form, edit=edit, unknown=unknown)


def _in_full(plan: Plan) -> str:
    """The history has each version whole, so that a reviewer need not add up changes."""
    return " ".join(f"{heading}: {'; '.join(lines)}." for heading, lines in plan.in_words.items())


urlpatterns = [path("plan/", edit_plan, name="plan")]
