from experiments.published.match_file import read_matches
from experiments.published.matches import store_matches


def import_matches(folder):
    """Without the ratings, which the command imports too."""
    return store_matches(read_matches(folder))
