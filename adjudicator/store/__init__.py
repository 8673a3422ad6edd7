"""The league's SQLite file. docs/league-file.md describes its tables."""
