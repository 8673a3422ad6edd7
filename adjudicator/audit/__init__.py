"""Looking at logs without changing anything."""
