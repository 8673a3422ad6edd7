"""A host's own game, which a file describes. Rule ids are those of docs/rules/own.md."""
