"""A support vector machine with a weight on each row, solved from both sides."""
