"""A host's own game, which a file describes. Rule ids are those of docs/rules/own.md.

A key is held in `rulebook`, checked in `reading`, played in `rules`, and told in `wording` and
`handbook`.
"""
