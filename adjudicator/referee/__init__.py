"""The referee, which derives a league from the entries of its journal."""
