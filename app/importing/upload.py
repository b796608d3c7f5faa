"""The file that a preview or a use is about. A large one is sent once, and after that the page only names it."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from fastapi import Depends, Header

from app.base import offload
from app.base.errors import Refusal
from app.base.packing import pack, unpack
from app.http.dependencies import Content, Key
from app.importing.preview import PageChoices
from app.storage import uploads

_FEWEST_BYTES_KEPT = 100_000


@dataclass(frozen=True)
class Upload:
    name: str | None  # Made from the browser's key, so no other can ask for it.
    sent: bytes | None  # None if the page relies on what was kept.

    def content(self) -> bytes:
        if self.sent is not None:
            return self.sent
        if (content := self._recall("file")) is None:
            raise Refusal("file", "The server no longer holds it. Send it again.", 410)
        return content

    def keep(self, choices: PageChoices, data: dict[str, Any] | None) -> bool:
        """Whether the file is kept. `data` is what these choices made of it, if that is too much to send back."""
        if not self.name or (self.sent is not None and len(self.sent) < _FEWEST_BYTES_KEPT and not data):
            return False
        if data:
            uploads.keep(f"{self.name}/data", pack(data | {"choices": choices.model_dump_json()}))
        return self.sent is None or uploads.keep(f"{self.name}/file", self.sent)

    def data_for(self, choices: PageChoices) -> dict[str, Any] | None:
        """What the last preview read, if it had these choices."""
        data = unpack(packed) if (packed := self._recall("data")) else {}
        return data if data.pop("choices", None) == choices.model_dump_json() else None

    def forget(self) -> None:
        for part in ("file", "data") if self.name else ():
            uploads.drop(f"{self.name}/{part}")

    def _recall(self, part: str) -> bytes | None:
        if not self.name or not uploads.holds(f"{self.name}/{part}"):
            return None
        offload.restart_in_background()
        return uploads.recall(f"{self.name}/{part}")


def as_lists(data: dict[str, Any]) -> dict[str, Any]:
    return {name: value.tolist() if isinstance(value, np.ndarray) else value for name, value in data.items()}


async def _upload(
    content: Content,
    key: Key,
    x_upload: Annotated[str, Header(max_length=64)] = "",
    x_kept: Annotated[bool, Header()] = False,
) -> Upload:
    return Upload(f"{key}/{x_upload}" if key and x_upload else None, None if x_kept else content)


TheUpload = Annotated[Upload, Depends(_upload)]
