"""A check of the instructions, with a limited number of attempts."""
