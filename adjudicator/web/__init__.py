"""The live page and the static site, from one set of templates."""
