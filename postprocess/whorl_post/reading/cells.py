"""The cells in one line of a published table."""

import csv
import re

COMMENT = r"(?:#(?!N/A|[A-Z/0]+[!?])|%|!|//)"  # but not a spreadsheet's #DIV/0!
NUMBER = r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[ed][-+]?\d+)?"


def is_number(cell: str) -> bool:
    return re.fullmatch(NUMBER, cell, re.I) is not None


def delimiter_of(line: str) -> str | None:
    """None for spaces. A comma parts the cells only if nothing else does: "0,5 1,5" has two."""
    words = line.split()
    is_spaced = len(words) > 1 and all(is_number(word) and word[-1] != "," for word in words)
    delimiter = next((mark for mark in ";\t|," if mark in line), None)
    return None if is_spaced and (delimiter == "," or " " in line.strip()) else delimiter


def split(line: str) -> list[str]:
    if (delimiter := delimiter_of(line)) is None:
        return line.split()
    [cells] = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
    return [cell.strip() for cell in cells]
