import re

from django.utils.html import strip_tags

from experiments.blocks.settings import settings_in
from tests.support.installation import ROOT


def page(name):
    return (ROOT / "docs" / name).read_text()


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.S)


def misquoted(name, phrase, *computed):
    """Yield a complaint unless the page has `phrase`, with the computed figures for its #s.

    A figure must be the computed one, rounded as the page shows it.
    """
    text = " ".join(page(name).split())
    pattern = r"(-?\d[\d,]*(?<!,)(?:\.\d+)?)".join(map(re.escape, phrase.split("#")))
    found = re.search(pattern, text)
    if not found or not all(map(_rounds_to, computed, found.groups())):
        shown = found[0] if found else f"nothing like {phrase!r}"
        yield f"{name} has {shown!r}, but we compute {[round(float(x), 4) for x in computed]}"
    assert phrase.count("#") == len(computed)


def _rounds_to(value, shown):
    if shown.endswith(",000") and len(shown) > len("99,000"):  # three significant digits
        return float(f"{value:.3g}") == int(shown.replace(",", ""))
    decimals = len(shown.partition(".")[2])
    return abs(value - float(shown.replace(",", ""))) <= 0.5 * 10**-decimals + 1e-9


def settings_table(task):
    """The manual's table of a task's settings."""
    lines = ["| Setting | Default | Values | Meaning |", "|---|---|---|---|"]
    for setting in settings_in(task.settings_class):
        field = setting.form_field
        default = "" if setting.default in (None, "", ()) else f"`{str(setting.default).lower()}`"
        values = ", ".join(f"`{key}`" for key, _ in getattr(field, "choices", ()))
        if getattr(field, "max_value", None):
            values = f"{field.min_value:,} to {field.max_value:,}"
        meaning = strip_tags(f"{field.label}. {field.help_text}").strip(". ").replace("|", r"\|")
        lines.append(f"| `{setting.name}` | {default} | {values} | {meaning} |")
    return "\n".join(lines)
