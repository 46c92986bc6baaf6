"""A search's settings, checked in the same way for admin and for the command."""

from dataclasses import asdict
from typing import Any

from django import forms
from django.db.models import QuerySet

from analysis.models import Search
from analysis.results.funness import NO_FIT, best_fit
from experiments.models import Study
from modeling.rule_space import MODIFIERS


class SearchForm(forms.ModelForm):
    modifiers = forms.MultipleChoiceField(
        choices=[(name, meaning) for name, (_, meaning) in MODIFIERS.items()],
        initial=list(MODIFIERS),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    studies: QuerySet[Study]  # whose ratings it may use for funness

    class Meta:
        model = Search
        fields = (
            *("title", "criterion", "agent", "rival", "rows", "columns", "k", "modifiers"),
            *("at_once", "games", "n", "top", "seed"),
        )

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("criterion") == "funness":
            fit = best_fit(self.studies)
            if not fit:
                raise forms.ValidationError({"criterion": NO_FIT})
            self.instance.funness = asdict(fit.model)
            self.instance.fitted_to = fit.study
        return self.cleaned_data
