"""The one way in which a file is replaced."""

from pathlib import Path
from tempfile import TemporaryFile
from uuid import uuid4


def require_writable(folder: Path) -> None:
    """Try it, before any work. A folder that is still to be made is tried where it would be."""
    existing = next(path for path in [folder, *folder.absolute().parents] if path.exists())
    try:
        TemporaryFile(dir=existing).close()
    except OSError as error:
        raise ValueError(f"Nothing can be written in {folder}: {error.strerror}.") from None


def save_whole(path: Path, content: bytes) -> None:
    """Whole or not at all. The draft lies beside `path`, to get that folder's permissions."""
    draft = path.with_name(f".xgbteach-{uuid4().hex}.draft")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
