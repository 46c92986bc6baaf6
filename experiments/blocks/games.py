"""For the kinds of study that give everybody one set of games, and show its matches."""

from experiments.models import Study


def set_problems(study: Study) -> list[str]:
    found = []
    sizes = {len(own.all_games) for own in study.sets.all()}
    if not sizes or 0 in sizes:
        found.append("It needs at least one set of games.")
    if len(sizes) > 1:
        found.append("Its sets must all have the same number of games, as everybody is paid alike.")
    if infinite := [game.code for game in study.all_games if game.rules.infinite]:
        found.append(f"No screen can show all of an infinite board: remove {'; '.join(infinite)}.")
    return found
