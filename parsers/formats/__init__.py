"""One small module per log format. None knows a game."""
