"""Races from logs with no commands. It supplies the missing acts, and the referee rules."""
