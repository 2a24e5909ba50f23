"""What the figures and the report call each method."""

from snakelearn.analyses.simulation.names import METHODS

NAMES = METHODS | {"mean_only": "Mean only"}
