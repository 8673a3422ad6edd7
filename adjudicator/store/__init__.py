"""The league's SQLite file. docs/programs.md describes its tables."""
