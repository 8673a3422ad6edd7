"""The games. Each is one folder, and one line in `catalogue`."""
