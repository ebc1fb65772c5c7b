"""The precision and recall of the bot's default threshold on unseen projects. Prints a Markdown table."""

from collections.abc import Iterable
from dataclasses import replace

from benchmarks.analyzed import analyzed, parser_for
from recipes.datasets import corpus
from threadsift import Analysis, Analyzer, Kind, Markup, Thread
from threadsift.bot import policy
from threadsift.bot.settings import read_settings
from threadsift.core.records import from_record
from threadsift.text.templates import without_prefix

LEAST_PRECISION = 0.9

Text = tuple[str, str, Markup]


def text_of(thread: Thread) -> Text:
    """All that the kind depends on."""
    return thread.title or "", thread.body or "", thread.markup


def openings(texts: Iterable[Text]) -> Iterable[Thread]:
    return (Thread(id="0", title=title, body=body, markup=markup) for title, body, markup in texts)


def main() -> None:
    options, analyzer = parser_for(__doc__).parse_args(), Analyzer()
    settings = read_settings(None, analyzer)
    known: dict[Text, Analysis] = {}
    precisions = {}
    print(f"Threshold: {settings.thresholds[Kind.FEATURE]}\n")
    print("| Test set | Title prefixes | Threads | Requests | Labelled | Precision | Recall |\n" + "|---" * 7 + "|")
    for name in "issues-test", "annotated-test":
        threads = [from_record(record) for record in corpus.read_records(options.data, name) if record.get("kind")]
        if options.cache and (options.cache / f"{name}.jsonl").exists():
            known |= {
                text_of(a): a for a in analyzed(name, (), analyzer, options.cache) if a.model == analyzer.model_id
            }
        stripped = [replace(thread, title=without_prefix(thread.title or "")) for thread in threads]
        for prefixes, own in ("removed", stripped), ("kept", threads):
            unknown = list(dict.fromkeys(text for text in map(text_of, own) if text not in known))
            known |= zip(unknown, analyzer.analyze(openings(unknown)), strict=True)
            labelled = [thread for thread in own if policy.judged(known[text_of(thread)], settings) == Kind.FEATURE]
            right, requests = (sum(thread.kind == Kind.FEATURE for thread in among) for among in (labelled, own))
            precisions[name, prefixes] = precision = right / len(labelled)
            counts = f"{len(own):,} | {requests:,} | {len(labelled):,}"
            print(f"| {name} | {prefixes} | {counts} | {precision:.3f} | {right / requests:.3f} |", flush=True)
    if precisions["annotated-test", "removed"] < LEAST_PRECISION:
        raise SystemExit(f"The precision on annotated-test is below {LEAST_PRECISION}.")


if __name__ == "__main__":
    main()
