"""A run without what ties it to anyone. An answer that is made from one may be given to all whose runs are alike."""

from app.runs.run import Head, Run


def anonymous(run: Run) -> Run:
    """Only its timeline and its view: no address, key or Undo."""
    return Run(Head(run.timeline, run.head.view), run.parts.fork())
