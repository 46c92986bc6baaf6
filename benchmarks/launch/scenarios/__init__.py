"""Each scenario is a function that puts one server to work, and returns its figures."""
