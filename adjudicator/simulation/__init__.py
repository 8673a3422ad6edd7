"""Tries a race out before race night, by playing it thousands of times on the real rules."""
