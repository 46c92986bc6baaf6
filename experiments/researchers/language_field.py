from django import forms

from groundwork.languages.catalogues import languages, name_of
from groundwork.languages.formats import ENGLISH


def language_field(current: str = ENGLISH) -> forms.TypedChoiceField:
    """The server's languages, and the current one even if its file has gone."""
    return forms.TypedChoiceField(
        choices=[(code, name_of(code)) for code in dict.fromkeys([*languages(), current])],
        initial=current,
        required=False,
        empty_value=current,
        help_text="Of every word that participants see. The command “firstplay language” adds "
        "another. Admin stays English.",
    )
