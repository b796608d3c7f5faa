"""The one way in which any layer turns a request down."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any


class Refusal(Exception):
    """A request that cannot be met, with the field at fault and the cause in plain words."""

    def __init__(self, field: str, cause: str, status: int = 422) -> None:
        super().__init__(field, cause, status)
        self.field = field
        self.cause = cause
        self.status = status

    def __str__(self) -> str:
        return f"{self.field}: {self.cause}"

    @property
    def reply(self) -> dict[str, str]:
        return {"detail": str(self), "field": self.field, "cause": self.cause}


@contextmanager
def within(field: str) -> Iterator[None]:
    """Say which part of a larger request a refusal is about."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{field}.{refusal.field}".lstrip("."), refusal.cause, refusal.status) from None


def refusal_from(errors: Sequence[Mapping[str, Any]]) -> Refusal:
    """The first of pydantic's errors. Its input is left out: it may be huge, or NaN."""
    error = errors[0]
    place = [
        part for index, part in enumerate(error["loc"]) if index or part not in ("body", "query", "path", "header")
    ]
    field = "".join(f"[{part}]" if isinstance(part, int) else f".{part[:60]}" for part in place).lstrip(".") or "body"
    context = error.get("ctx", {})
    match error["type"]:
        case "json_invalid":
            return Refusal("body", f"Not valid JSON ({context.get('error')}).")
        case "extra_forbidden":
            cause = "Unknown field"
        case "missing":
            cause = "This field is required"
        case "finite_number":
            cause = "Should be a finite number, not NaN or infinity"
        case "too_long":
            cause = f"Too many items: the limit is {context['max_length']:,}"
        case "less_than_equal":
            cause = f"Too large: the limit is {_bound(context['le'])}"
        case "greater_than_equal":
            cause = "Should be above 0" if 0 < context["ge"] < 1e-9 else f"Should be at least {_bound(context['ge'])}"
        case _:
            cause = error["msg"][:600].removeprefix("Value error, ").replace("Input should", "Should")
    return Refusal(field, cause.rstrip(".") + ".")


def _bound(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:g}"
