"""Studies and their participants: what all kinds of study share. Each kind has a folder."""
