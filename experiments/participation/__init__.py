"""A participant's way through a study, from its link to an exit."""
