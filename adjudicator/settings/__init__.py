"""A league's settings, and the league.toml that holds them."""
