"""Where a thread stands: its last comment on progress or on closing that states something."""

from threadsift.core.labels import InfoType
from threadsift.digest import cues
from threadsift.digest.entries import Entry, Line
from threadsift.digest.quotes import Quote

_TYPES = (InfoType.TASK_PROGRESS, InfoType.ACTION_ON_ISSUE)
_LEAST_SCORE = 0.6
_LONGEST_NEIGHBOUR = 240


def status_of(entry: Entry) -> Quote | None:
    """A bare "Closing." gives no reason, so it counts only where nothing else was said."""
    bare = None
    for lines in reversed(entry.comment_lines().values()):
        stated = [place for place, line in enumerate(lines) if _states_something(line)]
        if not stated:
            continue
        first = last = next((place for place in stated if not cues.ONLY_CLOSES.search(lines[place].text)), stated[0])
        text = lines[first].text
        needs_a_reason = cues.ONLY_CLOSES.search(text) or text.lower().startswith(("so", "as such", "hence", "there"))
        if needs_a_reason and first > 0 and _adds_to_it(lines[first - 1]):
            first -= 1
        elif last + 1 < len(lines) and (needs_a_reason or last + 1 in stated or text.endswith(":")):
            last += _adds_to_it(lines[last + 1])
        text = " ".join(line.text for line in lines[first : last + 1])
        quote = Quote(entry, lines[first].part, lines[first].start, lines[last].end, text)
        if not cues.ONLY_CLOSES.search(text):
            return quote
        bare = bare or quote
    return bare


def _states_something(line: Line) -> bool:
    return (
        line.info_type in _TYPES
        and line.type_score >= _LEAST_SCORE
        and cues.STATES_PROGRESS.search(line.text) is not None
        and not cues.ASKS_FOR_PROGRESS.search(line.text)
        and not cues.NEEDS_THE_PAGE.search(line.text)
    )


def _adds_to_it(line: Line) -> bool:
    return line.info_type != InfoType.SOCIAL and len(line.text) <= _LONGEST_NEIGHBOUR and not line.text.endswith("?")
