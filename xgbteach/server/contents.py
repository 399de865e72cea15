"""The learner's folder, as Jupyter serves it. A notebook and its answers act as one file.

The browser reads and writes NOTEBOOK.answers.json, in static/figure/kept.js.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager

from ..saving import save_whole
from .reopening import keep_shown_widgets, leave_stills

ANSWERS, HEADING = ".answers.json", "xgbteach answers"


class LessonContents(AsyncLargeFileManager):
    async def get(self, path: str, *args: Any, **kwargs: Any) -> dict[str, Any]:
        model = await super().get(path, *args, **kwargs)
        if model["content"] and model["type"] == "notebook":
            leave_stills(model["content"])
        if model["content"] and model["type"] == "directory":
            hidden = {self._answers_of(file["path"]) for file in model["content"]}
            model["content"] = [file for file in model["content"] if file["path"] not in hidden]
        return model

    async def save(self, model: dict[str, Any], path: str = "") -> dict[str, Any]:
        if model.get("type") == "notebook" and "content" in model:
            keep_shown_widgets(model["content"], self._read(path))
        if model.get("format") == "text" and path.endswith(ANSWERS):
            with self.perm_to_403():  # Jupyter writes in place, where a crash would empty the file
                save_whole(Path(self._get_os_path(path)), model["content"].encode())
            return await self.get(path, content=False)
        return await super().save(model, path)

    async def rename(self, old_path: str, new_path: str) -> None:
        answers, moved = self._answers_of(old_path), new_path.removesuffix(".ipynb") + ANSWERS
        await super().rename(old_path, new_path)
        if answers and not Path(self._get_os_path(moved)).exists():
            await self.rename_file(answers, moved)

    async def delete(self, path: str) -> None:
        answers = self._answers_of(path)
        await super().delete(path)
        if answers:
            await self.delete_file(answers)

    def _answers_of(self, path: str) -> str | None:
        """The path of a notebook's answers. Someone else's file of that name is not one."""
        answers = path.removesuffix(".ipynb") + ANSWERS
        return answers if path.endswith(".ipynb") and HEADING in self._read(answers) else None

    def _read(self, path: str) -> dict[str, Any]:
        with suppress(OSError, ValueError, TypeError):
            return dict(json.loads(Path(self._get_os_path(path)).read_bytes()))
        return {}
