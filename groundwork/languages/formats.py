"""Numbers, money and plurals as a language writes them. The rules are CLDR's, through Babel."""

import re
from collections.abc import Mapping
from decimal import Decimal
from functools import cache

from babel import Locale
from babel.numbers import format_currency, format_decimal

ENGLISH = "en"

# A part of ICU's message format: {games, plural, one {# game} other {# games}}. It stands inside
# the text, since a study keeps its own copy of each. static/participant/page.js reads it too.
_FORM = r"(zero|one|two|few|many|other)\s*\{([^{}]*)\}"
_PLACEHOLDER = re.compile(
    rf"\{{(?P<name>\w+)(?:\s*,\s*plural\s*,(?P<forms>(?:\s*{_FORM})+)\s*)?\}}"
)


@cache
def locale_of(language: str) -> Locale:
    return Locale.parse(language, sep="-")


def direction_of(language: str) -> str:
    return str(locale_of(language).text_direction)


def isolated(text: str, language: str) -> str:
    """In a sentence from right to left, the groups of a phone number would swap places."""
    return f"\u2068{text}\u2069" if direction_of(language) == "rtl" else text


def format_number(number: float | Decimal, language: str) -> str:
    return format_decimal(number, locale=locale_of(language), decimal_quantization=False)


def format_money(amount: Decimal, currency: str, language: str) -> str:
    """English names the currency by its code, since its readers have many dollars."""
    if language == ENGLISH:
        return f"{amount:.2f} {currency}"
    return format_currency(amount, currency, locale=locale_of(language))


def fill(text: str, values: Mapping[str, object], language: str = ENGLISH) -> str:
    """Replace each known `{name}` and plural. Other braces stay, whatever has been typed."""

    def replace(found: re.Match[str]) -> str:
        if found["name"] not in values:
            return found[0]
        value = values[found["name"]]
        forms = _forms_in(found)
        shown = str(value)
        category = "other"
        if isinstance(value, int | float | Decimal):
            category = locale_of(language).plural_form(value)
            if language != ENGLISH:
                shown = format_number(value, language)
        form = forms.get(category, forms.get("other"))
        return found[0] if form is None else form.replace("#", shown)

    return _PLACEHOLDER.sub(replace, text)


def without_plurals(text: str) -> str:
    """Each plural becomes its general form, as in `{games} games`."""
    return fill(text, {name: f"{{{name}}}" for name in placeholders_in(text)})


def placeholders_in(text: str) -> set[str]:
    return {found["name"] for found in _PLACEHOLDER.finditer(text)}


def has_a_broken_plural(text: str) -> bool:
    return re.search(r"\{\w+\s*,", without_plurals(text)) is not None


def _forms_in(found: re.Match[str]) -> dict[str, str]:
    return dict(re.findall(_FORM, found["forms"])) if found["forms"] else {"other": "#"}
