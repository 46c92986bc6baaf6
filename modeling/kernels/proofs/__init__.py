"""The solver's kernels. They answer one question: can the *attacker* force a win?

The other side is the *defender*, who is content with a draw.
"""
