from collections.abc import Collection
from difflib import get_close_matches

LEAST_LIKENESS = 0.75  # the share of their letters that two words must have in common


class InputError(Exception):
    """A file or a request is at fault. The message is one line, and names the cause."""


def nearest_word(name: str, known: Collection[object]) -> str | None:
    """The known word that `name` could be a slip for, if there is one."""
    words = {str(word).lower(): str(word) for word in known}
    close = get_close_matches(name.lower(), words, 1, LEAST_LIKENESS)
    return words[close[0]] if close else None


def require(name: str, known: Collection[object], kind: str, owner: object) -> None:
    """Refuses a `name` that is not `known`. Suggests a close word, or else lists them all."""
    if name not in known:
        slip, choices = nearest_word(name, known), ", ".join(map(str, known)) or "none"
        advice = f"the nearest is '{slip}'" if slip else f"it has {choices}"
        raise InputError(f"{owner} has no {kind} '{name}'; {advice}")
