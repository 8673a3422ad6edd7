"""Posting to Discord, Discourse and the game, from threads that never delay a ruling."""
