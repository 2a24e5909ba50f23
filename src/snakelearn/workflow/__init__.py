"""What the Snakefile and its jobs share. Planning imports no numerical library."""
