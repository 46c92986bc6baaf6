"""Sliders and free text, on one page."""
