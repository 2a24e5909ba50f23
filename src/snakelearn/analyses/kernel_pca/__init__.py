"""Kernel principal components, and how well they separate the classes."""
