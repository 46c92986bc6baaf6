"""A search's settings, checked in the same way for admin and for the command."""

from dataclasses import asdict
from typing import Any

from django import forms
from django.db.models import QuerySet

from analysis.models import Search
from analysis.results.funness import NO_FIT, best_fit
from experiments.models import Study
from modeling.rule_space import PAPERS_VARIANTS, VARIANTS


class SearchForm(forms.ModelForm):
    modifiers = forms.MultipleChoiceField(
        choices=[(name, variant.meaning) for name, variant in VARIANTS.items()],
        initial=list(PAPERS_VARIANTS),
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
