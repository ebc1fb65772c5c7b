"""What is known of a request, under the names that the page filters and counts by."""

from threadsift.digest import Digest, Request

NAMES = {
    "new": "New in the last period",
    "workaround": "With a workaround",
    "offer": "With an offer to help",
    "status": "With a status",
    "silence": "With no status",
    "several": "In several threads",
    "planned": "Planned",
    "delivered": "Delivered",
    "exists": "Already possible",
    "declined": "Declined",
    "duplicate": "Duplicate",
    "settled": "Still open, but delivered or possible",
}


class Facets:
    def __init__(self, digest: Digest) -> None:
        self._new = set(digest.trends.new if digest.trends else ())
        self._settled = set(digest.settled_but_open)

    def of(self, request: Request) -> list[str]:
        card = request.card
        holds: dict[str | None, object] = {
            "new": request in self._new,
            "workaround": card.workarounds,
            "offer": card.offers,
            "status" if card.status else "silence": True,
            "several": request.demand.threads > 1,
            request.outcome: True,
            "settled": request in self._settled,
        }
        return [name for name in NAMES if holds.get(name)]
