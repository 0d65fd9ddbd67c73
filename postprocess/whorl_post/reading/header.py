"""The names of a published table's columns, which may take several lines."""

import re
from collections.abc import Sequence
from itertools import dropwhile, pairwise, takewhile

from whorl_post.reading.cells import COMMENT, delimiter_of, split

PHRASE = r"\S+(?: \S+)*"  # words with single spaces between them
UNIT = r"\(.*\)|\[.*\]|-?"

Span = tuple[int, int]


def uncomment(line: str) -> str:
    """Leaves every other letter in its place."""
    return re.sub(rf"(?i)^\s*(?:{COMMENT}+|variables\s*=)", lambda mark: " " * len(mark[0]), line)


def has_words(line: str) -> bool:
    return any(letter.isalpha() for letter in line)


def column_spans(body: Sequence[str], count: int) -> list[Span]:
    """Where each column lies, or nothing unless spaces line the numbers up."""
    rows = [[word.span() for word in re.finditer(r"\S+", line)][:count] for line in body]
    if delimiter_of(body[0]) or min(map(len, rows)) < count:
        return []
    spans = [
        (min(a for a, _ in cells), max(b for _, b in cells)) for cells in zip(*rows, strict=True)
    ]
    return spans if all(left[1] < right[0] for left, right in pairwise(spans)) else []


def by_place(line: str, spans: Sequence[Span]) -> list[str]:
    """The phrase above each column, or nothing unless each phrase is above just one."""
    names = [""] * len(spans)
    for phrase in re.finditer(PHRASE, line):
        below = [i for i, (a, b) in enumerate(spans) if a < phrase.end() and phrase.start() < b]
        if len(below) != 1 or names[below[0]]:
            return []
        names[below[0]] = phrase[0]
    return names


def by_count(line: str, count: int, width: int) -> list[str]:
    """A name for each column, or nothing. Those from `count` to `width` need none."""
    line = line.strip(" ")
    phrases = re.findall(PHRASE, line)
    ways = [re.split(r"\s+[-\u2013\u2014]\s+", line), phrases]
    # In "a   b c" the wide gap parts the columns, so the narrow one may lie within a name.
    if delimiter_of(line) or len(phrases) == 1:
        ways.insert(0, split(line))
    for names in ways:
        if len(names) >= count and not any(names[width:]):
            return [name.strip(' "') for name in names[: count + sum(map(bool, names[count:]))]]
    return []


def by_words(line: str, spans: Sequence[Span]) -> list[str]:
    """A word for each column, or nothing unless each word is above its own."""
    words = list(re.finditer(r"\S+", line))
    fits = len(words) == len(spans) and all(
        a < word.end() and word.start() < b for word, (a, b) in zip(words, spans, strict=True)
    )
    return [word[0] for word in words] if fits else []


def names_in(line: str, spans: Sequence[Span], count: int, width: int) -> list[str]:
    """Nothing for a title, which is text that starts at the first column and has no other cell."""
    names = by_count(line, count, width) or by_words(line, spans) or by_place(line, spans)
    return names if any(names[1:]) and has_words(line) else []


def continues(line: str, lower: Sequence[str]) -> bool:
    """Whether `line` can be a higher line of the same header. Running text cannot."""
    has_cells = delimiter_of(line) or len(re.findall(PHRASE, line)) > 1 or line.startswith("    ")
    return bool(has_cells) or all(re.fullmatch(UNIT, name) for name in lower)


def find_names(preamble: Sequence[str], body: Sequence[str], count: int, width: int) -> list[str]:
    """From the header nearest above the numbers, comment or not. Empty names if there is none.

    The columns from `count` to `width` hold no numbers.
    """
    spans = column_spans(body, count)
    upwards = [
        (line, names_in(line, spans, count, width)) for line in map(uncomment, preamble[::-1])
    ]
    header = list(takewhile(lambda item: item[1], dropwhile(lambda item: not item[1], upwards)))
    names = header[0][1] if header else [""] * count
    for line, upper in header[1:]:
        if len(upper) != len(names) or not continues(line, names):
            break
        names = [f"{above} {below}".strip() for above, below in zip(upper, names, strict=True)]
    return names
