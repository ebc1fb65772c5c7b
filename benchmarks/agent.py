"""Has a judge work through the MCP server's `likely_same`, blind, and gives the pair F1 before and after.

It prints a page of numbered pairs, and reads one line: the numbers of those that are the same, and with a "?" before
them those to skip. The others are marked apart. The judge gets as many pairs as the digest has requests.
"""

import asyncio
import gzip
import json
import os
import sys
import tempfile
from pathlib import Path

from mcp import Client, StdioServerParameters

import threadsift
from benchmarks.analyzed import RESULTS, parser_for
from benchmarks.grouping import pair_counts, pairs_in, threads_of

LABELS = {
    "kind",
    "card",
    "labels",
    "sentences",
    "duplicates",
    "group",
    "near",
    "theme",
    "original_label",
    "reworded",
    "sibling",
}
PAGE = 50


async def judge(source: Path, decisions: Path) -> None:
    arguments = ["-m", "threadsift", "mcp", str(source), "--decisions", str(decisions)]
    async with Client(StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))) as client:

        async def call(tool: str, **arguments: object) -> dict:
            return json.loads((await client.call_tool(tool, arguments)).content[0].text)

        budget, judged, skipped = (await call("requests", state="all", limit=1))["total"], 0, 0
        while judged < budget:
            page = await call("likely_same", limit=min(PAGE, budget - judged), offset=skipped)
            if not page["pairs"]:
                break
            for name, quoted in page["quoted"].items():
                print(f"[{name}] {quoted['title']} || {quoted.get('text', '')}")
            for number, pair in enumerate(page["pairs"], 1):
                print(
                    f"{number}. " + "  <>  ".join(f"[{n}] {page['quoted'][n]['title']}" for n in (pair["a"], pair["b"]))
                )
            print(f"{judged} of {budget} judged, {page['total']} in the queue. Which are the same?", flush=True)
            answer = (await asyncio.to_thread(input)).split()
            marks = [
                ["same" if str(number) in answer else "apart", pair["a"], pair["b"]]
                for number, pair in enumerate(page["pairs"], 1)
                if f"?{number}" not in answer
            ]
            if marks:
                await call("mark", marks=marks)
            judged, skipped = judged + len(page["pairs"]), skipped + len(page["pairs"]) - len(marks)
        print(f"Judged {judged} pairs, and skipped {skipped} of them.")


def figures(records: list[dict], digest: threadsift.Digest) -> str:
    queue = pairs_in(threads_of(pair.first) | threads_of(pair.second) for pair in digest.likely + digest.long_shots)
    counts = pair_counts(records, digest.listed, queue)
    return (
        f"F1 {2 * counts['right'] / (counts['joined'] + counts['true']):.3f}: {counts['right']} right of "
        f"{counts['joined']} joined and {counts['true']} true; {counts['offered'] - counts['right']} more in the queue"
    )


def main() -> None:
    parser = parser_for(__doc__, cached=False)
    parser.add_argument("--product", default="test/fsharp-uservoice")
    parser.add_argument("--decisions", type=Path, default=RESULTS / "agent-decisions.jsonl")
    parser.add_argument("--replay", action="store_true", help="only score the decisions that the file has")
    options = parser.parse_args()
    if options.decisions.exists() != options.replay:
        parser.error("give --replay with a file that exists, or else a new file for --decisions")
    with gzip.open(options.data / "groups" / f"{options.product}.jsonl.gz") as file:
        records = list(map(json.loads, file))
    blind = (threadsift.Thread.from_dict({k: v for k, v in record.items() if k not in LABELS}) for record in records)
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "threads.jsonl")
        source.write_text("".join(json.dumps(each.to_dict()) + "\n" for each in threadsift.Analyzer().analyze(blind)))
        if not options.replay:
            asyncio.run(judge(source, options.decisions))
        for name, decisions in ("before", os.devnull), ("after", options.decisions):
            print(f"{name}: {figures(records, threadsift.sift(source, decisions=decisions))}")


if __name__ == "__main__":
    main()
