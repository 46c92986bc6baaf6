"""Choosing stimuli: ranking many games by simulation, as a job."""
