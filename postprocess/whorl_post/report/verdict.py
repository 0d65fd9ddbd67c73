"""One plain answer about a run."""

from dataclasses import dataclass
from typing import Literal

Tone = Literal["good", "neutral", "doubtful", "bad"]


@dataclass(frozen=True)
class Verdict:
    answer: str
    evidence: str
    tone: Tone


def sentence(text: str) -> str:
    """A message that starts with a key or a path keeps its case."""
    is_word = text.partition(" ")[0].isalpha()
    return (text[:1].upper() if is_word else text[:1]) + text[1:].rstrip(".") + "."
