"""The lasso and its rivals on a table with a numeric target."""
