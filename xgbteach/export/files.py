"""A page's way onto the disk: whole or not at all, and never over someone's own file.

A page ends in a stamp, with fingerprints of its source, of itself, and of the files beside it.
"""

import re
from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path

from ..saving import require_writable, save_whole

STAMP = re.compile(rb"<!-- Written by xgbteach\. Source: (\w+)\. Files: ([\w ]+)\. -->\s*\Z")


def guard(page: Path, source: str, force: bool, beside: Iterable[Path] = ()) -> None:
    """Stop, unless `page` and the files `beside` it are new, or just as written from `source`.

    `source` is any text that stays the same while replacing the page loses nothing.
    """
    require_writable(page.parent)
    stamp = STAMP.search(content_of(page))
    for path in [page, *beside]:
        if path.is_dir():
            raise ValueError(f"{path} is a folder, so no file can be written there.")
        if force or not path.exists():
            continue
        if stamp is None:
            reason = "does not carry xgbteach's mark"
        elif not is_from(page, source):
            reason = "was written from another source"
        elif _fingerprint(STAMP.sub(b"", path.read_bytes())) not in stamp[2].decode().split():
            reason = "has been changed since it was written"
        else:
            continue
        raise ValueError(f"{path} {reason}: choose another output, or replace it with --force.")


def write(page: Path, html: str, source: str, beside: Mapping[Path, str] | None = None) -> None:
    """Write `page` with its stamp, and files such as a CSV that cannot hold one of their own."""
    contents = {path: _bytes(text) for path, text in (beside or {}).items()}
    contents[page] = _bytes(html + "\n")
    files = " ".join(map(_fingerprint, contents.values()))
    origin = _fingerprint(_bytes(source))
    contents[page] += _bytes(f"<!-- Written by xgbteach. Source: {origin}. Files: {files}. -->\n")
    for path, content in contents.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        save_whole(path, content)
        print(f"Wrote {path}", flush=True)


def is_from(page: Path, *sources: str) -> bool:
    stamp = STAMP.search(content_of(page))
    return bool(stamp and stamp[1].decode() in map(_fingerprint, map(_bytes, sources)))


def content_of(page: Path) -> bytes:
    return page.read_bytes() if page.is_file() else b""


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")  # a file's name, under an ASCII locale


def _fingerprint(content: bytes) -> str:
    """The same for either kind of line ending, which Git may change."""
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]
