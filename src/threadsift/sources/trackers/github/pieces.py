"""GitHub's records that are not simply an issue: events, loose comments, and issues inside something else."""

from threadsift.sources.parsing.fields import Record, at, issue_address, records_at, text_at
from threadsift.sources.parsing.loose import LooseComments
from threadsift.sources.reading import Run, Skip
from threadsift.sources.trackers.github import events, rest


def collect(record: Record, run: Run) -> bool:
    if events.is_event(record):
        run.collector(events.Webhooks).add(record, run.tally)
    elif "issue_url" in record and "body" in record and "title" not in record:
        _add_comment(record, run)
    elif "title" not in record and isinstance(record.get("pull"), dict):  # as github-metadata-backup has it
        run.tally.skip(Skip.PULL_REQUEST)
    else:
        return False
    return True


def _add_comment(comment: Record, run: Run) -> None:
    if rest.is_spam(comment):
        run.tally.skip(Skip.SPAM)
        run.tally.absent_comments -= 1
        return
    address, post = issue_address(text_at(comment, "issue_url")), rest.post(comment)
    issue = (address["project"], address["number"]) if address else (None, "")
    run.collector(LooseComments).add_post(issue, text_at(comment, "id") or post, post)


def unwrapped(record: Record) -> Record:
    """The issue in a backup's file, with the comments from its timeline, or in an item of a project."""
    if "title" not in record and isinstance(inner := record.get("issue") or record.get("discussion"), dict):
        written = [event for event in records_at(record, "events") if event.get("event") == "commented"]
        comments = records_at(record, "comments") or written
        return inner | {"comment_data" if written else "comments": comments} if comments else inner
    if "body" not in record and at(content := record.get("content"), "title"):
        return {"__typename": at(content, "type"), **record["content"]}
    return record
