"""A search's settings, checked in the same way for admin and for the command."""

from dataclasses import asdict
from typing import Any

from django import forms
from django.db.models import QuerySet

from analysis.models import Search
from analysis.predicted_fun import NO_FIT, best_fit
from analysis.search.running import FINAL_FACTOR
from experiments.models import Study
from games import InputError, parse_code
from games.rules import MAX_K, MAX_SIDE, MIN_K
from modeling import IntuitiveGamer, parse_agent
from modeling.ranking import Ranking
from modeling.rule_space import MODIFIERS, read_range, sample_games

_MOST_SECONDS_A_GAME = 1800  # since one game is not split between workers
_READERS: dict[str, Any] = {
    "agent": parse_agent,
    "rival": parse_agent,
    "rows": lambda text: read_range(text, 1, MAX_SIDE),
    "columns": lambda text: read_range(text, 1, MAX_SIDE),
    "k": lambda text: read_range(text, MIN_K, MAX_K),
}


class SearchForm(forms.ModelForm):
    modifiers = forms.MultipleChoiceField(
        choices=[(name, name) for name in MODIFIERS],
        initial=list(MODIFIERS),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    studies: QuerySet[Study]  # whose ratings it may use for funness
    codes: list[str]  # once it is valid

    class Meta:
        model = Search
        fields = (
            *("title", "criterion", "agent", "rival", "rows", "columns", "k", "modifiers"),
            *("at_once", "games", "n", "top", "seed"),
        )

    def clean(self) -> dict[str, Any]:
        given, read = self.cleaned_data, {}
        for name in _READERS.keys() & given.keys():
            try:
                read[name] = _READERS[name](given[name])
            except InputError as error:
                self.add_error(name, str(error))
        if not self.errors:
            given |= {name: str(read[name]) for name in ("agent", "rival")}
            self._check_criterion(given)
            space = read["rows"], read["columns"], read["k"], given["modifiers"]
            self.codes = sample_games(
                *space, at_once=given["at_once"], count=given["games"], seed=given["seed"]
            )
            if not self.codes:
                raise forms.ValidationError("In none of these games is there room for a line.")
            self._check_effort(
                Ranking(given["criterion"], read["agent"], read["rival"]), given["n"]
            )
        return given

    def _check_criterion(self, given: dict[str, Any]) -> None:
        if given["criterion"] == "disagreement" and given["agent"] == given["rival"]:
            raise forms.ValidationError({"rival": "Disagreement needs two different agents."})
        if given["criterion"] == "funness":
            if given["agent"] != str(IntuitiveGamer()):
                raise forms.ValidationError(
                    {"agent": "Funness is predicted from the Intuitive Gamer's play."}
                )
            if not (fit := best_fit(self.studies)):
                raise forms.ValidationError({"criterion": NO_FIT})
            self.instance.funness, self.instance.fitted_to = asdict(fit.model), fit.study

    def _check_effort(self, ranking: Ranking, n: int) -> None:
        largest = max(map(parse_code, self.codes), key=lambda rules: rules.cells)
        if ranking.effort(largest, FINAL_FACTOR * n) > _MOST_SECONDS_A_GAME:
            raise forms.ValidationError(
                f"One finalist could take over {_MOST_SECONDS_A_GAME // 60} minutes. "
                "Ask for fewer simulations, smaller boards or a quicker agent."
            )
