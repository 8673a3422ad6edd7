"""Palladium street racing. Rule ids are those of docs/rules/car.md."""
