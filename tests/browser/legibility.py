"""Finds text that a reader could not make out: words printed over one another, or cut off by their box."""

from pathlib import Path

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
AT_REST = (
    "for (const motion of document.getAnimations()) "
    "if (motion.effect.target.closest('.bench, .flow, #plane')) motion.finish()"
)


def illegible_text(page, within="body"):
    """A sentence for each fault, so `assert illegible_text(page) == []` says what is wrong."""
    return page.evaluate(
        f"(within) => {{ {_SCRIPT}; {AT_REST}; return illegibleText(document.querySelector(within)); }}", within
    )
