class BadInput(Exception):
    """Something that the user can mend. The message is one line, and names the cause."""


class Stopped(Exception):
    """The host stopped the watcher while it was waiting for the league."""


def cause_of(error: BadInput | OSError) -> str:
    if isinstance(error, OSError):
        return f"{error.filename or 'A file'}: {error.strerror or error}."
    return str(error)
