"""Play by post: Discord channels and forum threads, which are known by their posts' ids."""
