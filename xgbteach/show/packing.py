"""Every state of a figure as one text inside a page. `thaw` in figure.js is the other end."""

import gzip
import json
import re
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from typing import Any

States = Mapping[str, str]  # one part's markup, by the JSON of its inputs
PIECE = re.compile(r"(?=<(?:div|g|p|svg|tr|path|polyline)[ >])")


def pack(plan: dict[str, Any], parts: Sequence[States]) -> str:
    """States share most of their rows and nodes, so each distinct piece is stored once."""
    pieces: dict[str, int] = {}

    def numbered(markup: str) -> list[int]:
        return [pieces.setdefault(piece, len(pieces)) for piece in PIECE.split(str(markup))]

    stored = [[(json.loads(key), numbered(part[key])) for key in part] for part in parts]
    text = json.dumps(plan | {"parts": stored, "pieces": list(pieces)}, ensure_ascii=False)
    return b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def unpack(packed: str) -> tuple[dict[str, Any], list[States]]:
    plan = json.loads(gzip.decompress(b64decode(packed)))
    stored, pieces = plan.pop("parts"), plan.pop("pieces")

    def joined(numbers: list[int]) -> str:
        return "".join(pieces[number] for number in numbers)

    return plan, [{json.dumps(key): joined(numbers) for key, numbers in part} for part in stored]
