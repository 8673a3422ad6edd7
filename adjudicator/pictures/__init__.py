"""A race and a season as PNG pictures."""
