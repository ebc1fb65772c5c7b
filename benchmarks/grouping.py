"""Scores the digest's requests, topics and themes on labelled products. It sees no labels, nor which are requests."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from pathlib import Path
from statistics import mean

from sklearn.metrics import adjusted_rand_score

from benchmarks.analyzed import analyzed, parser_for
from benchmarks.baselines import bertopic_themes
from recipes.datasets.labelled import Record, read_records
from threadsift import Analysis, Analyzer
from threadsift.core.records import from_record
from threadsift.digest import Origin, Request, make_digest

SETS = {
    "real": ["groups/test/fsharp-uservoice", "groups/test/xamarin-studio"],
    "held-back": ["groups/train/cython", "groups/train/indico", "groups/train/xmrig"],
    "plain": ["plain/en-billwren", "plain/en-hopfare", "plain/en-ladlebook"],
    "languages": ["plain/languages"],
    "mini-bar": ["feedback/test/minibar-clusters"],
}
_SEEN = ("id", "project", "markup", "title", "body", "author", "created_at", "reactions")
_DRAWS, _GROWTH = 3, 1.05


def pairs_in(sets: Iterable[Iterable[str]]) -> set[frozenset[str]]:
    return {frozenset(pair) for own in sets for pair in combinations(set(own), 2)}


def threads_of(request: Request) -> set[str]:
    return {member.entry.thread.id for member in request.members if member.origin is not Origin.COMMENT}


def themes_of(requests: Sequence[Request]) -> dict[str, str]:
    return {key: request.theme for request in requests[::-1] for key in threads_of(request) if request.theme}


def agreement(records: Sequence[Record], field: str, found: dict[str, object]) -> float:
    """The adjusted Rand index. A thread that was not found is alone."""
    labelled = [record for record in records if record.get(field)]
    return adjusted_rand_score([r[field] for r in labelled], [str(found.get(r["id"], r["id"])) for r in labelled])


def pair_counts(records: Sequence[Record], requests: Sequence[Request], likely: set[frozenset[str]]) -> Counter[str]:
    """To join near groups, or two threads that ask for nothing, is neither right nor wrong."""
    group_of, groups, topics = {r["id"]: r.get("group") for r in records}, defaultdict(set), defaultdict(set)
    for record in records:
        groups[record.get("group") or record["id"]].add(record["id"])
    for request in requests:
        topics[request.topic or request] |= threads_of(request)
    unscored = {frozenset([None]), *(frozenset([r["group"], near]) for r in records for near in r.get("near", ()))}
    joined = {
        pair for pair in pairs_in(map(threads_of, requests)) if frozenset(map(group_of.get, pair)) not in unscored
    }
    true, listed = pairs_in(groups.values()), set().union(*topics.values())
    return Counter(
        true=len(true),
        listed=sum(pair <= listed for pair in true),
        joined=len(joined),
        right=len(joined & true),
        offered=len((joined | likely) & true),
        in_topic=len(pairs_in(topics.values()) & true),
        threads=sum(map(len, topics.values())),
        squares=sum(len(own) ** 2 for own in topics.values()),
    )


def stability(analyses: Sequence[Analysis], whole: dict[str, str]) -> tuple[float, float]:
    """As 5% more threads arrive: the share of requests that stay in a theme, and that keep its very name."""
    together, named = [], []
    for seed in range(_DRAWS):
        before = themes_of(make_digest(random.Random(seed).sample(analyses, int(len(analyses) / _GROWTH))).listed)
        moves = Counter((theme, whole.get(key)) for key, theme in before.items())
        together.append(sum(max(n for (old, _), n in moves.items() if old == t) for t in set(before.values())))
        named.append(sum(count for (old, new), count in moves.items() if old == new) / len(before))
        together[-1] /= len(before)
    return mean(together), mean(named)


def measure(name: str, data: Path, cache: Path | None, *, baselines: bool) -> None:
    counts, figures = Counter(), defaultdict(list)
    for file in SETS[name]:
        pools = defaultdict(list)
        for record in read_records(data, file):
            if "problem" not in record.get("pool", ""):
                pools[record.get("pool", "")].append(record)
        for pool, records in pools.items():
            threads = (from_record({key: record[key] for key in _SEEN if key in record}) for record in records)
            analyses = analyzed(f"grouping-{file}{pool}".replace("/", "-"), threads, Analyzer(), cache)
            digest = make_digest(analyses)
            queue = (digest.likely + digest.long_shots)[: len(digest.listed)]
            likely = {frozenset([a, b]) for p in queue for a in threads_of(p.first) for b in threads_of(p.second)}
            counts += pair_counts(records, digest.listed, likely) + Counter(likely=len(queue))
            if pool:
                topics = {key: r.topic for r in digest.listed[::-1] for key in threads_of(r) if r.topic}
                figures["agreement of topics with clusters"].append(agreement(records, "group", topics))
            if "theme" in set().union(*records):
                figures["theme agreement"].append(agreement(records, "theme", themes := themes_of(digest.listed)))
                together, named = stability(analyses, themes)
                figures["stay in their theme"].append(together)
                figures["keep its name"].append(named)
                if baselines:
                    found = bertopic_themes([f"{r.get('title') or ''}\n{r.get('body') or ''}" for r in records])
                    known = {r["id"]: theme for r, theme in zip(records, found, strict=True) if theme is not None}
                    figures["BERTopic's agreement"].append(agreement(records, "theme", known))
    true = counts["true"]
    print(f"{name}: {counts['right']} of {counts['joined']} joined pairs are right, of {true} true pairs")
    print(f"  both listed as requests: {counts['listed'] / true:.2f}")
    print(f"  joined or among the first {counts['likely']} pairs offered: {counts['offered'] / true:.2f}")
    print(f"  in one topic: {counts['in_topic'] / true:.2f}, at a size of {counts['squares'] / counts['threads']:.1f}")
    for figure, values in figures.items():
        print(f"  {figure}: {mean(values):.2f} ({', '.join(f'{value:.2f}' for value in values)})")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("sets", nargs="*", default=list(SETS), help=f"of {', '.join(SETS)}")
    parser.add_argument("--baselines", action="store_true", help="also BERTopic, which is slow")
    options = parser.parse_args()
    for name in options.sets:
        measure(name, options.data, options.cache, baselines=options.baselines)


if __name__ == "__main__":
    main()
