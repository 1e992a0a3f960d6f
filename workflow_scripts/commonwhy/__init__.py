"""Commonsense reasoning with checkable explanations."""
