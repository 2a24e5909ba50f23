"""The `snakelearn` command."""
