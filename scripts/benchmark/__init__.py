"""Measures what docs/speed.md reports. Every command is timed as a whole process."""
