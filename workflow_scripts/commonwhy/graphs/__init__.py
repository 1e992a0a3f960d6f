"""Dependency parses and the word vectors on their nodes."""
