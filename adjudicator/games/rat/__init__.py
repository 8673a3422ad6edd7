"""Rat racing. Rule ids are those of docs/rules/rat.md."""
