"""People and simulated participants are never analysed together."""

from collections.abc import Collection, Mapping

from groundwork.errors import InputError


def kind_to_analyse(present: Collection[str], simulated: bool) -> str:
    """People; or simulated participants, if they are asked for or are all that a study has."""
    only_simulated = "simulated" in present and "human" not in present
    return "simulated" if simulated or only_simulated else "human"


def refuse_mixing(kinds: Mapping[str, str]) -> None:
    """`kinds` has the kind to analyse of each study that has any participants of it."""
    of_people = [study for study, kind in kinds.items() if kind == "human"]
    others = [study for study in kinds if study not in of_people]
    if of_people and others:
        raise InputError(
            f"There are people in {', '.join(of_people)}, but only simulated participants in "
            f"{', '.join(others)}. The two are never pooled, so analyse those studies apart."
        )
