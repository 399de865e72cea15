"""A learner's answers, in a file beside their notebook. It is made when they first answer."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import TypedDict

from ..figures.scene import State
from ..saving import save_whole

HEADING = "xgbteach answers"


class Answer(TypedDict):
    text: str
    checked: bool


def answers_file() -> Path | None:
    """Jupyter tells a kernel which notebook it runs. An export or a script has no notebook."""
    notebook = os.environ.get("JPY_SESSION_NAME")
    if not notebook:
        return None
    return Path(notebook.removesuffix(".ipynb") + ".answers.json")


class KeptAnswer:
    """The answer to one exercise, which is known in `file` by `key`."""

    def __init__(self, file: Path, key: str) -> None:
        self.file, self.key = file, key
        self.answer: Answer | None = None
        with suppress(OSError, ValueError):  # it is said when there is an answer to keep
            self.answer = self._read().get(key)

    def keep(self, state: State) -> None:
        answer = state["answer"]
        if answer == self.answer:
            return
        try:
            answers = self._read()
            answers.pop(self.key, None)
            if answer is not None:
                answers[self.key] = answer
            self._write(answers)
        except (OSError, ValueError) as error:
            reason = error.strerror if isinstance(error, OSError) else "it holds something else"
            raise ValueError(f"Your answer was not saved in {self.file.name}: {reason}.") from None
        self.answer = answer

    def _read(self) -> dict[str, Answer]:
        if not self.file.exists():
            return {}
        content = json.loads(self.file.read_bytes())
        if not isinstance(content, dict) or not isinstance(content.get(HEADING), dict):
            raise ValueError(f"{self.file} is not a file of answers.")
        return content[HEADING]

    def _write(self, answers: dict[str, Answer]) -> None:
        if not answers:
            self.file.unlink(missing_ok=True)
            return
        text = json.dumps({HEADING: answers}, indent=1, ensure_ascii=False)
        save_whole(self.file, text.encode())
