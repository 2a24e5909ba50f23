"""One-against-all SVMs for several labels at once."""
