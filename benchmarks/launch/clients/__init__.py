"""Clients that ask of a server what a browser would, and cost far less."""
