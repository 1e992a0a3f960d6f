"""COMET: the object model, and the objects that it generates."""
