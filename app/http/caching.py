"""A run changes under its address, so the page's script decides what is fresh, not the browser's cache."""

NEVER_CACHED = {"Cache-Control": "no-store"}


def etag(revision: int) -> str:
    return f'"{revision}"'


def is_unchanged(if_none_match: str, revision: int) -> bool:
    """A proxy that compresses a reply marks its ETag as weak."""
    return if_none_match.removeprefix("W/") == etag(revision)
