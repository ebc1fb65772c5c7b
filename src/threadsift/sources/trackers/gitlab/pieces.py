"""Notes that were fetched apart from their issues."""

from threadsift.core.threads import Thread
from threadsift.sources.parsing.fields import Record, text_at
from threadsift.sources.parsing.loose import LooseComments
from threadsift.sources.reading import Run, Skip
from threadsift.sources.trackers.gitlab.export import is_note, with_notes


def collect(record: Record, run: Run) -> bool:
    if not is_note(record):
        return False
    if record["noteable_type"] != "Issue" or not (issue := text_at(record, "noteable_iid")):
        run.tally.skip(Skip.STRAY_COMMENT)
        return True
    for post in with_notes(Thread(id=issue), [record], run.tally, by_mail=False).comments:
        run.collector(LooseComments).add_post((None, issue), text_at(record, "id") or post, post)
    return True
