"""The pages work from Safari 16.0 on. These are the newer features that Biome and TypeScript would let through."""

import re

import pytest

from app.base.folders import STATIC

TOO_NEW = {
    "css": [
        r"\b(light-dark|color-mix|round|mod|abs|linear)\(",
        r"\(from ",
        r"@media[^{]*[<>]",  # Write min-width and max-width.
        r"^\s*&",
        r"\dr?lh\b",
        r"(?<!-webkit-user-select: none;\n)  user-select",
    ],
    "js": [
        r"\(\?<[=!]",
        r"\b(AbortSignal\.any|URL\.canParse|URL\.parse|CSSStyleSheet|CompressionStream|OffscreenCanvas)\b",
        r"\b(checkVisibility|requestIdleCallback|showPopover|togglePopover|startViewTransition|setHTMLUnsafe)\(",
        r"\bstatic \{",
    ],
}


@pytest.mark.parametrize("kind", TOO_NEW)
def test_nothing_is_newer_than_safari_16(kind):
    pattern = re.compile("|".join(TOO_NEW[kind]), re.MULTILINE)
    sources = {
        path: re.sub(r"/\*.*?\*/", "", path.read_text(encoding="utf-8"), flags=re.DOTALL)
        for path in (STATIC / kind).rglob(f"*.{kind}")
    }
    assert sources
    assert {name: found[0] for name, source in sources.items() if (found := pattern.search(source))} == {}


def test_the_dark_theme_is_the_same_whether_chosen_or_the_systems():
    styles = (STATIC / "css" / "theme.css").read_text(encoding="utf-8")
    chosen, systems = (
        styles.partition(f"{selector} {{")[2].partition("}")[0].split()
        for selector in (':root[data-theme="dark"]', ':root:not([data-theme="light"])')
    )
    assert "--ink:" in chosen
    assert chosen == systems
