"""Reads the UBJSON that `Booster.save_raw` writes, whose arrays NumPy can use without a copy.

XGBoost's JSON says the same, but takes several times as long to write and to parse. This reader
trusts its input, so it is never given a user's file.
"""

from struct import Struct
from typing import Any

import numpy as np

FORMATS = {"i": ">b", "U": ">B", "I": ">h", "l": ">i", "L": ">q", "d": ">f", "D": ">d"}
CONSTANTS = {"T": True, "F": False, "Z": None}
LENGTH = Struct(">xq")  # XGBoost writes every length as the letter L and eight bytes


def parse(data: bytes | bytearray) -> Any:
    return _Reader(data).value()


class _Reader:
    def __init__(self, data: bytes | bytearray) -> None:
        self.data, self.at = data, 0

    def value(self) -> Any:
        """A value starts with one letter, which says what kind it is."""
        kind = chr(self.data[self.at])
        self.at += 1
        if kind == "[":
            return self.array()
        if kind == "{":
            return self.mapping()
        if kind == "S":
            return self.text()
        if kind in CONSTANTS:
            return CONSTANTS[kind]
        return self.numbers(kind, 1).item()

    def mapping(self) -> dict[str, Any]:
        found = {}
        while self.data[self.at] != ord("}"):
            key = self.text()
            found[key] = self.value()
        self.at += 1
        return found

    def array(self) -> Any:
        """`$d#` and a length start numbers of the kind d. `#` and a length start any values."""
        if self.data[self.at] == ord("$"):
            kind = chr(self.data[self.at + 1])
            self.at += 3
            return self.numbers(kind, self.length())
        self.at += 1
        return [self.value() for _ in range(self.length())]

    def numbers(self, kind: str, count: int) -> np.ndarray:
        found = np.frombuffer(self.data, FORMATS[kind], count, self.at)
        self.at += found.nbytes
        return found

    def text(self) -> str:
        size = self.length()
        self.at += size
        return self.data[self.at - size : self.at].decode(errors="replace")

    def length(self) -> int:
        self.at += LENGTH.size
        return LENGTH.unpack_from(self.data, self.at - LENGTH.size)[0]
