"""Tells a slip of the fingers from a different word."""


def is_swap(typed: str, word: str) -> bool:
    """Two neighbouring letters have changed places."""
    at = _first_difference(typed, word)
    return typed != word and typed == word[:at] + word[at : at + 2][::-1] + word[at + 2 :]


def is_slip(typed: str, word: str, *, shortest: int = 4) -> bool:
    """One letter is swapped or doubled or, unless the word is short, wrong, missing or extra."""
    at = _first_difference(typed, word)
    if is_swap(typed, word) or (at > 0 and typed == word[:at] + word[at - 1 :]):
        return True
    one_edit = word[at + 1 :] in (typed[at + 1 :], typed[at:]) or word[at:] == typed[at + 1 :]
    return typed != word and len(word) >= shortest and one_edit


def _first_difference(typed: str, word: str) -> int:
    differences = (at for at, pair in enumerate(zip(typed, word, strict=False)) if len({*pair}) > 1)
    return next(differences, min(len(typed), len(word)))
