"""The web process's side of live play: sockets, pushes, and the clocks that run the sweep."""
