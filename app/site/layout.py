"""Where things are in Pyodide's file system. It is the same while a site is built and when it runs."""

from pathlib import PurePosixPath

STANDARD_LIBRARY = PurePosixPath("/runtime/python_stdlib.zip")
LIBRARIES = PurePosixPath("/libraries")
APPLICATION = PurePosixPath("/halfplane")
LESSONS = APPLICATION / "lessons"
EMPTY_DATABASE = APPLICATION / "empty.db"
DATABASE = PurePosixPath("/work/halfplane.db")
DRAWN = PurePosixPath("/drawn")  # Only while a site is built.

# Libraries come without docstrings, and a traceback does without columns. That shortens the download.
ENVIRONMENT = {
    "PYTHONPATH": f"{APPLICATION}:{LIBRARIES}",
    "PYTHONOPTIMIZE": "2",
    "PYTHONNODEBUGRANGES": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
}
# Pages are drawn under this prefix, which is then replaced by the way to wherever the site is put.
UNKNOWN_ROOT = "/halfplane-site-root"
# What the addresses of the features that need a server begin with.
ABSENT_SECTIONS = ("classes", "docs", "homework", "join")
