"""Log files: the reader, and a module for each game's or client's formats."""
