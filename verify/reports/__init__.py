"""Writers that turn a stored audit into something to read."""
