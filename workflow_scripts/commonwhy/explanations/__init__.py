"""Whether the reasoning steps are right: labels of them, and measures that need none."""
