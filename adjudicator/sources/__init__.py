"""Files, folders, pastes and threads, and how each is read into a journal."""
