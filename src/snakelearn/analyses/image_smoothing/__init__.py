"""Enlarge and smooth one image by kernel ridge regression."""
