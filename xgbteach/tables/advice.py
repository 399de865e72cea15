"""An option in a message, spelled so that it works where the message is read."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

IN_TERMINAL = ContextVar("in_terminal", default=False)


@contextmanager
def advice_as_flags() -> Iterator[None]:
    token = IN_TERMINAL.set(True)
    try:
        yield
    finally:
        IN_TERMINAL.reset(token)


def option(name: str, value: str | bool = "…") -> str:
    """`header=False` and `decimal=','` in Python are `--no-header` and `--decimal ,` outside."""
    if not IN_TERMINAL.get():
        return f"{name}=…" if value == "…" else f"{name}={value!r}"
    if isinstance(value, bool):
        return f"--{name}" if value else f"--no-{name}"
    return f"--{name.replace('_', '-')} {value if value == '…' else shlex.quote(value)}"
