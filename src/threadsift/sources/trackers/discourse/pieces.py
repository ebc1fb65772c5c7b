"""The further pages of a topic's posts."""

from threadsift.sources.parsing.fields import Record
from threadsift.sources.parsing.loose import LooseComments
from threadsift.sources.reading import Run
from threadsift.sources.trackers.discourse.export import further_posts, is_further_page


def collect(record: Record, run: Run) -> bool:
    if is_page := is_further_page(record):
        for topic, number, post in further_posts(record, run.tally):
            run.collector(LooseComments).add_post((None, topic), number, post)
    return is_page
