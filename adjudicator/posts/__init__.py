"""One view of a race and one of a table, and thin renderers of them. None knows a game."""
