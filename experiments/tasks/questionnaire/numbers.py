"""Numbers as a participant types them."""

import re
import unicodedata

from babel.numbers import get_decimal_symbol

from groundwork.languages.formats import locale_of

LARGEST = 10**12
MAX_TYPED_LENGTH = 30
_PLAIN_SIGNS = str.maketrans(
    {
        "\N{MINUS SIGN}": "-",
        "\N{RIGHT SINGLE QUOTATION MARK}": " ",
        "'": " ",
        "\N{ARABIC THOUSANDS SEPARATOR}": " ",
    }
)


def read_number(typed: str, language: str) -> float | None:
    """A point or a comma marks the decimals, except where it sets off the language's thousands.

    So 1,5 and 1.5 are the same everywhere, but 1.500 is 1500 in German and 1.5 in English.
    """
    text = unicodedata.normalize("NFKC", typed).translate(_PLAIN_SIGNS).strip()
    separators = " ." if get_decimal_symbol(locale_of(language)) == "," else " ,"
    grouped = re.fullmatch(rf"([+-]?(?!0)\d{{1,3}}(?:[{separators}]\d{{3}})+)(\D\d+)?", text)
    if grouped and not (grouped[2] or "").startswith(tuple(separators)):
        text = re.sub(f"[{separators}]", "", grouped[1]) + (grouped[2] or "")
    text = text.replace(",", ".").replace("\N{ARABIC DECIMAL SEPARATOR}", ".")
    return float(text) if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)", text) else None
