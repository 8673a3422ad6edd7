"""Referees dice races from a game's chat log, and keeps the championship."""
