"""Published columns of numbers, as people save them."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from whorl_post.errors import InputError, nearest_word
from whorl_post.reading.cells import COMMENT, is_number, split
from whorl_post.reading.header import find_names, has_words
from whorl_post.reading.tables import Array

MISSING = ("", "-", "na", "n/a", "#n/a", "nan", "null")
ABSCISSAS = {"time": ("time", "t"), "k": ("k", "wavenumber")}
# Of two columns, one whose name has such a word is not taken for another quantity.
QUANTITIES = set(
    re.findall(
        r"\w+",
        "energy enstrophy palinstrophy helicity dissipation "
        "injection flux transfer variance magnetic potential",
    )
)
# Words that leave a name's meaning as it is, units among them.
FILLER = r"kinetic|mean|rate|of|spectrum|(?:[cm]?m|s|kg)?[0-9]*"
RATES = (
    "dissipation",
    "injection",
    "flux",
    "transfer",
)  # of energy, unless the name says otherwise


def is_row(cells: Sequence[str]) -> bool:
    return any(map(is_number, cells)) and all(
        is_number(cell) or cell.lower() in MISSING for cell in cells
    )


def to_number(cell: str) -> float:
    return float(cell.lower().replace(",", ".").replace("d", "e")) if is_number(cell) else math.nan


def words_of(name: str) -> list[str]:
    """Without what stands in brackets, such as units."""
    return re.findall(r"[^\W_]+\+?", re.sub(r"\(.*?\)|\[.*?\]", " ", name.lower()))


def means(name: str, quantity: str) -> bool:
    """'Mean enstrophy [1/s2]' means enstrophy, but 'energy dissipation' does not mean energy."""
    words, wanted = words_of(name), words_of(quantity)
    rest = set(words) - set(wanted) - ({"energy"} if quantity in RATES else set())
    return (
        bool(wanted)
        and set(wanted) <= set(words)
        and all(re.fullmatch(FILLER, word) for word in rest)
    )


@dataclass(frozen=True)
class Reference:
    path: Path
    names: list[str]
    rows: Array
    lines: list[int]  # of each row
    heading: str  # the last line of text above the rows, which may be a header that fits no columns

    def find(self, *spellings: str) -> list[int]:
        """The columns with one of those names, or failing that with its meaning."""
        for matches in (str.__eq__, lambda a, b: a.lower() == b.lower(), means):
            if found := [
                i
                for i, name in enumerate(self.names)
                if any(matches(name, each) for each in spellings)
            ]:
                return found
        return []

    def doubt(self, choice: str) -> InputError:
        listing = ", ".join(f"{i} {name}".strip() for i, name in enumerate(self.names, 1))
        slip = nearest_word(choice, self.names) if not self.find(choice) else None
        return InputError(
            f"cannot tell which column of {self.path} is '{choice}'; "
            + (f"the nearest is '{slip}'; " if slip else "")
            + f"choose with --columns X,Y from {listing}"
        )

    def column(self, *spellings: str) -> int:
        """From 0, by name or by number from 1."""
        found = [int(spellings[0]) - 1] if spellings[0].isdecimal() else self.find(*spellings)
        if len(found) != 1 or not 0 <= found[0] < len(self.names):
            raise self.doubt(spellings[0])
        return found[0]

    def check_one_table(self, x: Array, lines: Array) -> None:
        """Refuses a break between rows after which x starts again, as between gnuplot's blocks."""
        if x.size < 3:
            return
        steps, gaps = np.diff(x), np.diff(lines) - np.diff(np.searchsorted(self.lines, lines))
        restarts = (gaps > gaps.min()) & (steps * np.median(np.sign(steps)) < 0)
        if restarts.any():
            line = int(lines[1:][restarts][0])
            raise InputError(f"{self.path}, line {line}: a second table starts; give each a file")

    def points(self, x: int, y: int) -> tuple[Array, Array]:
        """Two columns, without the rows that lack either."""
        whole = ~np.isnan(self.rows[:, [x, y]]).any(axis=1)
        if not whole.any():
            raise InputError(f"{self.path} has no row with numbers in columns {x + 1} and {y + 1}")
        self.check_one_table(self.rows[whole, x], np.array(self.lines)[whole])
        return self.rows[whole, x], self.rows[whole, y]

    def pick(self, x: str, y: str) -> tuple[Array, Array]:
        """The columns that the user has chosen."""
        return self.points(self.column(x), self.column(y))

    def guess(self, x: str, y: str) -> tuple[Array, Array]:
        """The columns for the quantities `x` and `y`, where the file leaves no doubt."""
        spellings = ABSCISSAS.get(x, (x,))
        if len(self.names) == 2 and self.allows_pair(x, y):
            return self.points(0, 1)
        return self.points(self.column(*spellings) if any(self.names) else 0, self.column(y))

    def allows_pair(self, x: str, y: str) -> bool:
        """Whether the header says nothing against x being the first column and y the second."""
        others = [name for key, names in ABSCISSAS.items() if key != x for name in names]
        said = words_of(" ".join(self.names) if any(self.names) else self.heading)
        foreign = QUANTITIES.intersection(said) - set(words_of(y))
        return (
            0 not in self.find(y) + self.find(*others)
            and 1 not in self.find(*ABSCISSAS.get(x, (x,)))
            and (not foreign or self.find(y) == [1])
        )


def blank_text_columns(lines: Collection[list[str]]) -> None:
    """Empties the columns that hold text beside the numbers in every row, such as remarks."""
    rows = [cells for cells in lines if sum(map(is_number, cells)) >= 2]
    for column in range(max(map(len, rows)) if len(rows) > 1 else 0):
        long_enough = [cells for cells in rows if len(cells) > column]
        if 2 * len(long_enough) > len(rows) and not any(
            is_number(cells[column]) for cells in long_enough
        ):
            for cells in long_enough:
                cells[column] = ""


def check_rows(path: Path, rows: dict[int, list[str]], text: dict[int, list[str]]) -> int:
    """Returns the number of columns. `text` holds the lines that are not rows."""
    first, last = min(rows), max(rows)
    count = max(i + 1 for cells in rows.values() for i, cell in enumerate(cells) if cell)
    for line, cells in text.items():
        culprit = next((cell for cell in cells if cell and not is_number(cell)), "")
        # A mistyped first row must not pass for a title, such as "Re 1600".
        is_like_row = 2 * sum(map(is_number, cells)) >= count and re.search(
            r"(?i)[\d#]|^[-+]?inf(inity)?$", culprit
        )
        if first < line < last or (is_like_row and len(cells) >= count):
            raise InputError(f"{path}, line {line}: '{culprit[:40]}' is not a number")
    for line, cells in rows.items():
        if len(cells) < count:
            raise InputError(f"{path}, line {line}: {len(cells)} columns, and others have {count}")
    return count


def check_commas(path: Path, rows: dict[int, list[str]]) -> None:
    """A comma in a number is a decimal mark, unless it may be parting thousands."""
    if {".", ","} <= {mark for cells in rows.values() for cell in cells for mark in cell}:
        raise InputError(f"{path} has both points and commas in its numbers; use points alone")
    marked = [(line, cell) for line, cells in rows.items() for cell in cells if "," in cell]
    if marked and all(re.fullmatch("[-+]?[1-9][0-9]{0,2},[0-9]{3}", cell) for _, cell in marked):
        line, cell = marked[0]
        raise InputError(
            f"{path}, line {line}: the comma in '{cell}' may mark decimals or thousands; "
            f"write {cell.replace(',', '.')} or {cell.replace(',', '')}"
        )


def read_reference(path: Path) -> Reference:
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    content = path.read_text(encoding="utf-8-sig", errors="replace")
    if "\0" in content:
        raise InputError(f"{path} is not UTF-8 text; save it as that")
    lines = content.replace("\N{MINUS SIGN}", "-").split("\n")
    table = {n: split(re.split(rf"(?:^|\s){COMMENT}", line)[0]) for n, line in enumerate(lines, 1)}
    blank_text_columns(table.values())
    rows = {number: cells for number, cells in table.items() if is_row(cells)}
    text = {number: cells for number, cells in table.items() if any(cells) and number not in rows}
    if not rows:
        raise InputError(f"{path} has no line that holds numbers alone")
    count = check_rows(path, rows, text)
    check_commas(path, rows)
    body = [lines[number - 1] for number in rows]
    names = find_names(lines[: min(rows) - 1], body, count, min(map(len, rows.values())))
    values = [[to_number(cell) for cell in cells[: len(names)]] for cells in rows.values()]
    heading = next(filter(has_words, lines[: min(rows) - 1][::-1]), "")
    return Reference(path, names, np.array(values), list(rows), heading)
