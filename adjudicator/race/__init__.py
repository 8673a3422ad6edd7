"""One race of any game: its acts, its turns, its rulings and their words."""
