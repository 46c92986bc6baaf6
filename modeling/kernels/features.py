"""What the fitted agents may notice about a legal move. This file needs no compiler."""

# Each is asked for the mover, and again for the opponent as if they were to play there.
_FOR_A_SIDE = {
    "run": "the length of the live run, less one; 0 if it ends the game",
    "connects": "it joins a live run at all",
    "directions": "the number of directions in which it does",
    "gaps": "further pieces, beyond a gap, in its fullest open line of K cells",
    "threat": "it leaves a line one piece short of K",
    "double_threat": "it leaves two or more cells that would each complete a line",
    "line": "it completes a line of K",
    "room": "ln(1 + the open lines of K cells through it)",
    "touches": "it is next to one of their pieces, whether or not that direction counts",
    "near_last": "1 / its distance from their last piece",
    "with_last": "it shares an open line of K cells with their last piece",
}
SIDE_FEATURES = tuple(_FOR_A_SIDE)
FEATURES = {
    **{f"own_{name}": f"For the mover: {about}" for name, about in _FOR_A_SIDE.items()},
    **{f"other_{name}": f"For the opponent: {about}" for name, about in _FOR_A_SIDE.items()},
    "centre": "The Intuitive Gamer's nearness to the centre, from 0 in a corner to 1",
    "opening_centre": "The same, on the mover's first piece only",
    "edge": "It is on an edge",
    "corner": "It is a corner",
    "beside": "It is directly beside, above or below one of the mover's pieces",
    "mirror": "It is opposite the opponent's last piece, through the centre",
}
# These are the same for every cell, so they matter only in the flexible agent's hidden layer.
CONTEXT = {
    "stage": "ln(1 + the pieces on the board)",
    "size": "ln(the board's cells)",
    "k": "ln(the mover's K)",
}
MAX_UNITS = 16  # in that layer
