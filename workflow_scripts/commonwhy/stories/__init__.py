"""TRIP: which story is plausible, which sentences conflict, and which states show it."""
