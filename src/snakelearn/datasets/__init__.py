"""Sources, readers and the one prepared table that every analysis takes."""
