"""The built-in tasks, one folder each. Their browser halves are in static/screens/."""
