"""Snailula One. Rule ids are those of docs/rules/snail.md."""
