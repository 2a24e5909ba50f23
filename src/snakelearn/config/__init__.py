"""Typed models of the config file. Nothing here imports a numerical library."""
