"""Everything that shows or posts a race, a table or a career. None of it knows a game."""
