"""Places, points and tables (G7, C1-C7). Knows no game."""
