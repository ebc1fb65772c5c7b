"""The answer of Bugzilla's /rest/bug/7/comment, which has a bug's description and comments but not the bug."""

from threadsift.sources.parsing.fields import Record, records_at, text_at
from threadsift.sources.parsing.loose import LooseComments
from threadsift.sources.reading import Run
from threadsift.sources.trackers.bugzilla.export import bug_thread


def collect(record: Record, run: Run) -> bool:
    comments = records_at(record, "comments")
    if not (comments and "summary" not in record and {"bug_id", "text"} <= comments[0].keys()):
        return False
    if thread := bug_thread({"id": text_at(comments[0], "bug_id")}, run.tally, comments):
        run.collector(LooseComments).add_opening(thread)
    return True
