"""The one way in which any layer turns a request down."""


class Refusal(Exception):
    """A request that cannot be met, with the field at fault and the cause in plain words."""

    def __init__(self, field: str, cause: str, status: int = 422) -> None:
        super().__init__(field, cause, status)
        self.field = field
        self.cause = cause
        self.status = status

    def __str__(self) -> str:
        return f"{self.field}: {self.cause}"
