"""Scores `show`'s brief on Rastkar, Murphy and Murray's summaries of 36 bug threads. cards.md has the results."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean, stdev

from benchmarks.analyzed import analyzed, parser_for
from recipes.datasets.labelled import read_records
from threadsift import Analyzer, Sentence
from threadsift.core.overlap import best_overlaps
from threadsift.core.records import from_record
from threadsift.digest import Entry, Line, brief_of

_VOTES_FOR_GOLD = 2


def first_sentences(lines: Iterable[Line], length: int) -> Iterator[Line]:
    """Until they are as long as the brief."""
    for line in lines:
        if length <= 0:
            return
        length -= len(line.text)
        yield line


def scores(summary: Iterable[Line], spans: Sequence[Sentence], gold: set[Sentence]) -> tuple[float, float, float]:
    """Precision, recall and F1, over the corpus's own sentences."""
    said = set(filter(None, best_overlaps(spans, [(line.part, line.start, line.end) for line in summary])))
    both = len(said & gold)
    return both / max(1, len(said)), both / len(gold), 2 * both / (len(said) + len(gold))


def main() -> None:
    options = parser_for(__doc__).parse_args()
    records = list(read_records(options.data, "feedback/test/rastkar-summaries"))
    found: dict[str, list[tuple[float, float, float]]] = {"brief": [], "first sentences": []}
    shares = []
    analyses = analyzed("rastkar", map(from_record, records), Analyzer(), options.cache)
    for record, entry in zip(records, map(Entry.of, analyses), strict=True):
        votes = {
            Sentence(part=span["part"], start=span["start"], end=span["end"]): len(span["picked_by"])
            for span in record["summary_spans"]
        }
        gold = {span for span, count in votes.items() if count >= _VOTES_FOR_GOLD}
        if not gold:  # no two annotators agree on any sentence
            continue
        lines = [line for line in entry.lines if line.part != "title"]
        quotes = [quote for _, quote in brief_of(entry).quotes()]
        length = sum(len(quote.text) for quote in quotes)
        shares.append(length / sum(len(line.text) for line in lines))
        for name, summary in zip(
            found, [[quote.line for quote in quotes], first_sentences(lines, length)], strict=True
        ):
            found[name].append(scores(summary, list(votes), gold))
    print(f"In {len(shares)} threads, a brief is {fmean(shares):.2f} of its thread's prose.")
    for name, rows in found.items():
        means = (
            f"{title} {fmean(own):.2f}"
            for title, own in zip(["precision", "recall", "F1"], zip(*rows, strict=True), strict=True)
        )
        print(f"{name:16} {', '.join(means)}")
    gains = [ours[2] - theirs[2] for ours, theirs in zip(*found.values(), strict=True)]
    print(f"Gain in F1: {fmean(gains):+.2f}, with a standard error of {stdev(gains) / len(gains) ** 0.5:.2f}")


if __name__ == "__main__":
    main()
