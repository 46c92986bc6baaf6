"""Studies: their design, their participants, and the tasks that their blocks run."""
