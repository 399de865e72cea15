"""The one way in which a file is replaced."""

from pathlib import Path
from uuid import uuid4


def save_whole(path: Path, content: bytes) -> None:
    """Whole or not at all. The draft lies beside `path`, to get that folder's permissions."""
    draft = path.with_name(f".xgbteach-{uuid4().hex}.draft")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
