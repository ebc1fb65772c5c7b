"""What became of each thread: its kind, unless the digest found reason to doubt that."""

from threadsift.digest import Digest, Entry

NAMES = {
    "feature": "Features",
    "bug": "Bugs",
    "question": "Questions",
    "other": "Other",
    "doubtful": "Doubtful",
    "no_ask": "No ask",
    "not_judged": "Not judged",
}


def categories(digest: Digest) -> dict[Entry, str]:
    """Every thread, in the source's order, with a key of `NAMES`."""
    found = {entry: str(entry.kind) for entry in digest.entries}
    found |= dict.fromkeys(digest.doubted, "doubtful") | dict.fromkeys(digest.askless, "no_ask")
    return found | {entry: "not_judged" for entries in digest.abstained.values() for entry in entries}
