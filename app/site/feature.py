"""What a site brings to the application, in place of the features that need a server."""

from app.playground.hosting import Feature, Routers


def _routers() -> Routers:
    from app.site import pages

    return Routers(pages=[pages.router])


FEATURE = Feature(
    _routers,
    slots={
        "head": "site/head.html",
        "notice": "site/notice.html",
        "keeping-work": "site/keeping_work.html",
        "missing-run": "site/missing_run.html",
        "help": "site/help.html",
    },
    # A host has no file for a run's own address, and scipy has no wheel for Pyodide.
    words={"link_path": "/open/?at=runs/", "opens_mat_files": False},
)
