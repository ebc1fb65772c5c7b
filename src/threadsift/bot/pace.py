"""How fast the bot writes, and how soon it tries again."""

from collections import deque
from time import monotonic, sleep

from threadsift.sources.remote.faults import QuotaError

_MOST_WRITES_AN_HOUR = 500
_HOUR = 3600


class Pace:
    """GitHub's limits on creating content. With no pause, for a server that has no limits, neither applies."""

    def __init__(self, pause: float) -> None:
        self._pause = pause
        self._writes: deque[float] = deque(maxlen=_MOST_WRITES_AN_HOUR)

    def wait_for_turn(self) -> None:
        if self._pause and self._writes:
            if len(self._writes) == _MOST_WRITES_AN_HOUR and (left := self._writes[0] + _HOUR - monotonic()) > 0:
                raise QuotaError(
                    f"GitHub allows {_MOST_WRITES_AN_HOUR} writes an hour. The rest can be done in {left / 60:.0f} min."
                )
            sleep(max(0, self._writes[-1] + self._pause - monotonic()))
        self._writes.append(monotonic())


def backoff(attempts: int) -> float:
    """The seconds from one attempt to the next: 2, 4, 8 and so on, up to an hour."""
    return min(2.0 ** min(attempts, 12), _HOUR)
