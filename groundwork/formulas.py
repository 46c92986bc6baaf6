"""A spreadsheet runs a CSV cell that starts like a formula, unless an apostrophe comes first."""

_FORMULA_STARTS = ("=", "+", "-", "@")


def guarded(text: str) -> str:
    return f"'{text}" if _is_formula(text) else text


def unguarded(cell: str) -> str:
    """The text that `guarded` was given."""
    if cell.startswith("'") and _is_formula(cell[1:]):
        return cell[1:]
    return cell


def _is_formula(text: str) -> bool:
    return text.lstrip().startswith(_FORMULA_STARTS)
