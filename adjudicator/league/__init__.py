"""What lasts from race to race: players, seasons, careers and tables."""
