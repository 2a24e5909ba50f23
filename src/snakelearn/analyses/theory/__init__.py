"""The report's appendix: short derivations, each with a numerical check."""
