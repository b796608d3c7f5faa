"""Where the templates and static files are: inside the package in a wheel, and beside it in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).parent.parent
_ROOT = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

STATIC = _ROOT / "static"
TEMPLATES = _ROOT / "templates"
