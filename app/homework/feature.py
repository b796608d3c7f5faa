"""What homework brings to the application."""

from app.homework import times
from app.playground.hosting import Feature, Routers


def _routers() -> Routers:
    from app.homework import api
    from app.homework.forms import form_pages, offer_pages
    from app.homework.lecturer import change_pages, downloads_api, lecturer_pages, print_pages
    from app.homework.live_figures import figure_routes
    from app.homework.papers import answers_api, claim_pages, paper_api, paper_pages
    from app.homework.roster import pages as roster_pages

    return Routers(
        pages=[
            figure_routes.pages,
            form_pages.router,
            offer_pages.router,
            roster_pages.router,
            paper_pages.router,
            lecturer_pages.router,
            change_pages.router,
            claim_pages.router,
            print_pages.router,
        ],
        api=[api.router, downloads_api.router, paper_api.router, figure_routes.api],
        busy_api=[answers_api.router],
    )


FEATURE = Feature(
    _routers,
    words={"in_utc": times.in_utc, "span_in_words": times.span_in_words},
    slots={
        "teach-class": "homework/teach.html",
        "share-as": "homework/share.html",
        "work-lists": "homework/in_my_work.html",
        "after-practice": "homework/offer.html",
    },
)
