"""Mehder and Aydemir 2022, table II and figure 3: the counts that need the sentences' text."""

from collections.abc import Sequence
from statistics import fmean

from benchmarks.papers.discussions import benchmark_split
from benchmarks.papers.downloads import data_with
from benchmarks.papers.folds import write_table
from benchmarks.papers.options import parse, parser
from recipes.datasets.arya import read_sheet
from threadsift import InfoType


def main(arguments: Sequence[str] | None = None) -> None:
    options = parse(parser(__doc__), arguments)
    rows = [row for row in read_sheet(data_with(options, "arya")) if row.sentence.info_type]
    train, test = (_features([row.preprocessed for row in part]) for part in benchmark_split(rows))
    features = [{"feature": name, "train": train[name], "test": test[name]} for name in train]
    write_table(options.results / "discussions-statistics.csv", features)

    words = {
        label: {word for row in rows if row.sentence.info_type == label for word in row.preprocessed.split()}
        for label in InfoType
    }
    common = [{"label": label} | {other: len(words[label] & words[other]) for other in InfoType} for label in InfoType]
    write_table(options.results / "discussions-common-words.csv", common)


def _features(texts: Sequence[str]) -> dict[str, str]:
    characters, words = [len(text) for text in texts], [len(text.split()) for text in texts]
    return {
        "Sentences": str(len(texts)),
        "Longest, in characters": str(max(characters)),
        "Mean length, in characters": f"{fmean(characters):.0f}",
        "Longest, in words": str(max(words)),
        "Mean length, in words": f"{fmean(words):.0f}",
        "Distinct words": str(len({word for text in texts for word in text.split()})),
        "Share with CODE": f"{fmean('CODE' in text for text in texts):.3f}",
        "Share with URL": f"{fmean('URL' in text for text in texts):.3f}",
    }


if __name__ == "__main__":
    main()
