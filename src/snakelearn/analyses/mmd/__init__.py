"""A kernel two-sample test between two classes."""
