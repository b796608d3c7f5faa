"""How the API says no."""

from typing import Any

from pydantic import BaseModel, Field


class Refused(BaseModel):
    detail: str = Field(
        description="The field at fault, then the cause.", examples=["data.x: The rows differ in length."]
    )


REFUSALS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Refused, "description": "Refused. Nothing was changed."},
    503: {"model": Refused, "description": "Busy. Try again after `Retry-After` seconds."},
}
