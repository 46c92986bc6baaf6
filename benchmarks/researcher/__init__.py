"""For how long each of a researcher's largest actions keeps participants from writing."""
