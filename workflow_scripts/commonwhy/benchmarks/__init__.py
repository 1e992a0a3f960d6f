"""Our speed against the plain way of doing the same work."""
