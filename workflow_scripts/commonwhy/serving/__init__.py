"""Trained models put to use: a folder that stands alone, and the answers that it gives."""
