"""A simulated season, played through the real watcher."""
