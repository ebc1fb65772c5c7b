import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from threadsift.model.manifest import BUNDLED_FOLDER

REQUEST = {"id": "1", "title": "PDF export", "body": "It would be great if notes could be exported as PDF."}


def test_the_readme_shows_the_demos_real_output(run):
    root = Path(__file__).parents[2]
    digest = run("digest", root / "examples" / "made-up-issues.jsonl")
    documented = (root / "README.md").read_text(encoding="utf-8").split("```")[-2].strip()
    assert "Most wanted" in documented
    assert digest.stdout.startswith(documented)
    assert max(map(len, digest.stdout.splitlines())) <= 80


def test_details_add_workarounds_and_the_link_to_each_comment(run, demo):
    shown = " ".join(run("digest", demo, "--details", "--about", "offline").stdout.split())
    assert "paste it in afterwards. (sam, 2025-04-19) https://example.com/made-up/notes/issues/41#comment-2" in shown
    assert 'Hidden by --about "offline": 5 requests.' in shown


def test_maintainers_are_named_with_commas_and_a_stranger_is_a_warning(run, jsonl):
    result = run("digest", jsonl(REQUEST | {"author": "ito"}), "--maintainers", "Ito, nobody")
    assert "The team's own tasks (1)\n\n#1 PDF export" in result.stdout
    assert "nothing here was written by nobody" in result.stderr


def test_analyze_lists_each_threads_nearest_others(run, demo, jsonl):
    title, body = "Muistiinpanoja ei voi tulostaa", "Kun yritän tulostaa muistiinpanon, esikatselu jää tyhjäksi."
    finnish = jsonl({"id": "fi", "project": "made-up/notes", "title": title, "body": body})
    lines = run("analyze", demo, finnish, "--similar", 2).stdout.splitlines()
    records = {record["id"]: record for record in map(json.loads, lines)}
    best, second = records["41"]["similar"]
    assert best["id"] == "47"
    assert 1 >= best["score"] > second["score"] > 0
    assert (records["26"]["language"], records["26"]["kind"]) == ("de", "bug")
    assert records["fi"]["abstained"].startswith("unknown language")
    assert records["fi"]["similar"] == []


def test_gh_output_is_read_from_a_pipe(run):
    issue = {"number": 7, "title": REQUEST["title"], "body": REQUEST["body"], "state": "CLOSED"}
    assert "#7 PDF export [closed]\n" in run("digest", "-", stdin=json.dumps([issue])).stdout


def test_analyze_writes_each_thread_back(run, jsonl):
    body = "Café \ud83d\x00 is **slow**.\r\nPlease add a cache.\r\n"
    given = {"id": "a", "title": None, "body": body, "labels": ["x"], "comments": [{"body": "+1", "author": "kim"}]}
    first, second = map(json.loads, run("analyze", jsonl(given, {"id": 2})).stdout.splitlines())
    assert {key: first[key] for key in given} == given
    assert first["is_requirement"] == (first["kind"] == "feature")
    assert sum(first["scores"].values()) == pytest.approx(1, abs=0.001)
    ask, comment = first["sentences"][-2:]
    assert body[ask["start"] : ask["end"]] == ask["text"] == "Please add a cache."
    assert (comment["part"], comment["role"], comment["info_type"]) == (1, None, "social")
    assert (second["id"], second["kind"], second["is_requirement"], second["sentences"]) == ("2", None, None, [])
    assert second["abstained"].startswith("no text")
    assert second["model"] == first["model"]


def test_analyzed_threads_give_the_same_digest_and_take_corrections(run, demo):
    analyzed = run("analyze", demo).stdout
    assert run("digest", "-", stdin=analyzed).stdout == run("digest", demo).stdout
    records = [json.loads(line) for line in analyzed.splitlines()]
    next(record for record in records if record["id"] == "35")["kind"] = "feature"
    assert "#35 Where are my notes stored?\n" in run("digest", "-", stdin=json.dumps(records)).stdout


def test_show_gives_a_brief_and_each_sentences_labels(run, demo):
    shown = " ".join(run("show", demo, "#41").stdout.split())
    assert shown.startswith("#41 Editing on the train")
    assert "Ask It would be great" in shown
    assert "Comment 2, sam, 2025-04-19 workaround As a workaround" in shown


def test_show_gives_the_brief_alone_and_json(run, demo):
    shown = run("show", demo, "41", "--brief").stdout
    assert ("Workaround  As a workaround" in shown, "Opening post" in shown) == (True, False)
    record = json.loads(run("show", demo, "41", "--format", "json").stdout)
    labelled = [sentence["text"] for sentence in record["sentences"] if "workaround" in sentence["labels"]]
    assert record["brief"]["workarounds"][0]["text"] == labelled[0]
    assert (record["id"], record["kind"], record["outcome"]) == ("41", "feature", "planned")


def test_show_only_keeps_the_named_labels(run, demo):
    shown = run("show", demo, "41", "--only", "Workarounds,benefit").stdout
    assert all(text in shown for text in ["Workaround  As a workaround", "Comment 2", "field team"])
    assert not any(text in shown for text in ["Comment 1", "It would be great", "Status"])


@pytest.mark.parametrize("name", ["digest", "show"])
def test_a_reporters_text_cannot_drive_the_terminal(run, jsonl, name):
    hostile = "\x1b]0;owned\x07\x1b[2J\x9b1m\u202e[bold]:smile:[/]"
    body = f"It would be great to export a PDF like this:\n```\n{hostile}\n```"
    fields = {"title": f"Add PDF export {hostile}", "body": body, "url": hostile, "author": hostile, "id": hostile}
    shown = run(name, jsonl(fields)).stdout
    assert "  | " in shown
    assert "[bold]:smile:[/]" in shown
    assert shown.replace("\n", "").isprintable()


def test_an_empty_source_beside_others_is_a_warning(run, jsonl):
    result = run("digest", "-", jsonl(REQUEST), stdin="[]")
    assert result.returncode == 0
    assert "threadsift: standard input is empty: it holds no threads.\n" in result.stderr
    assert "#1 PDF export" in result.stdout


@pytest.mark.parametrize("options", [[], ["--similar", "1"]])
def test_a_broken_line_loses_nothing_before_it(run, jsonl, options):
    path = jsonl(REQUEST, REQUEST | {"id": "2"})
    path.write_text(path.read_text() + "{oops\n")
    result = run("analyze", path, *options)
    assert (result.returncode, len(result.stdout.splitlines())) == (1, 2)
    assert f"{path}, line 3" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["digest", "-"], 1, "standard input is empty"),
        (["digest", "missing.jsonl"], 1, "no such file"),
        (["show", "DEMO"], 1, "several threads"),
        (["show", "DEMO", "999"], 1, "no thread 999"),
        (["digest"], 2, "SOURCE"),
        (["digest", "DEMO", "--top", "0"], 2, "1 or more"),
        (["digest", "DEMO", "--min-score", "90"], 2, "from 0 to 1"),
        (["show", "DEMO", "41", "--only", "hacks"], 2, "'hacks' is not a label"),
    ],
)
def test_errors_are_plain(run, demo, arguments, status, message):
    result = run(*(demo if argument == "DEMO" else argument for argument in arguments))
    assert (result.returncode, result.stdout) == (status, "")
    assert message in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize("name", ["analyze", "digest"])
def test_a_closed_pipe_ends_quietly(command, jsonl, name):
    arguments = [command, name, jsonl(*[REQUEST] * 3000)]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert all(line.startswith(b"threadsift: read ") for line in process.stderr)
        assert process.wait() == 0


def test_ctrl_c_ends_quietly(command, jsonl):
    with subprocess.Popen(
        [command, "analyze", jsonl(*[REQUEST] * 3000)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background shell ignores it
    ) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == (b"", 130)


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "threadsift", *arguments]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in report.splitlines()}


def test_help_loads_no_model_and_inference_no_torch(demo):
    assert not imported_by("--help") & {"onnxruntime", "tokenizers", "numpy"}
    assert imported_by("digest", demo) & {"onnxruntime", "torch", "transformers", "huggingface_hub"} == {"onnxruntime"}


def test_the_package_is_within_80_megabytes_and_each_file_within_45():
    sizes = [path.stat().st_size for path in BUNDLED_FOLDER.parent.parent.rglob("*") if path.is_file()]
    assert sum(sizes) < 80_000_000
    assert max(sizes) < 45_000_000
