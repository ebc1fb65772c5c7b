import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from markdown_it import MarkdownIt

from tests.bot.cases import ASK, CRASH, DARK, OFFLINE
from tests.standins.webhooks import event
from threadsift.bot import action

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
ACTIONLINT = shutil.which("actionlint", path=f"{ROOT / '.tools' / 'bin'}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture
def runner(github, tmp_path, monkeypatch):
    """Sets the variables that a runner sets for an event, and gives the path of the job's summary."""

    def runner(payload, **inputs):
        (tmp_path / "event.json").write_text(json.dumps(payload))
        files = {"GITHUB_EVENT_PATH": "event.json", "GITHUB_STEP_SUMMARY": "summary.md", "GITHUB_OUTPUT": "output"}
        for name, file in files.items():
            monkeypatch.setenv(name, str(tmp_path / file))
        for name, value in inputs.items():
            monkeypatch.setenv(f"INPUT_{name.upper()}", value)
        monkeypatch.setenv("GITHUB_REPOSITORY", github.name)
        return tmp_path / "summary.md"

    return runner


def test_the_step_in_action_yml_labels_the_events_issue(github, chat, runner, tmp_path, monkeypatch):
    github.login = "github-actions[bot]"
    github.open(*DARK)
    github.open("Offline editing $(touch ran) | ##[error]x www.a|b", OFFLINE[1])
    summary = runner(event(github, 2))
    (tmp_path / "threadsift" / "bin").mkdir(parents=True)
    (python := tmp_path / "threadsift" / "bin" / "python").write_text(
        f'#!/bin/sh\n[ "${{LD_LIBRARY_PATH%%:*}}" = /tools/3.11/lib ] && exec "{sys.executable}" "$@"\n'
    )
    python.chmod(0o700)
    (tmp_path / "secrets.py").write_text("raise SystemExit('imported from the workspace')")
    (tmp_path / "bot.toml").write_text("thresholds.feature = 0.8")  # the title's noise lowers its score
    values = {f"inputs.{name}": declared["default"] for name, declared in ACTION["inputs"].items()}
    values |= {"inputs.apply": "true", "inputs.token": github.token, "inputs.alert-urls": chat.address}
    values |= {"inputs.digest": "true", "inputs.settings": "bot.toml", "runner.temp": str(tmp_path)}
    values["steps.python.outputs.python-path"] = "/tools/3.11/bin/python"
    (step,) = [step for step in ACTION["runs"]["steps"] if step.get("id") == "triage"]
    given = {name: re.sub(r"\${{ (\S+) }}", lambda found: values[found[1]], text) for name, text in step["env"].items()}
    monkeypatch.delenv("GITHUB_TOKEN")
    monkeypatch.delenv("THREADSIFT_ALERT_URLS")
    environment = os.environ | given | {"RUNNER_TEMP": str(tmp_path)}
    done = subprocess.run(["bash", "-ec", step["run"]], env=environment, cwd=tmp_path, capture_output=True, text=True)

    assert done.returncode == 0, done
    assert [issue.labels for issue in github.issues.values()] == [[], ["enhancement"], []]
    assert len(chat.alerts) == 1
    assert re.fullmatch(r"::stop-commands::(\w{32})\n.*##\[error\].*\n::\1::\n", done.stdout, re.DOTALL)
    page = MarkdownIt().enable("table").render(summary.read_text())
    assert re.findall("<td>(.*)</td>", page)[2] == ASK
    assert "Opened the digest issue" in page
    assert (tmp_path / "output").read_text() == "stored=true\n"
    assert not (tmp_path / "ran").exists()


def test_a_schedule_looks_at_the_week_and_writes_only_if_asked(github, runner):
    for texts in OFFLINE, DARK, CRASH:
        github.open(*texts)
    summary = runner({"schedule": "17 4 * * *"})
    assert (action.main(), github.writes) == (0, [])
    assert "Would label 2 of 3 issues" in summary.read_text()
    runner({"schedule": "17 4 * * *"}, apply="True")
    assert (action.main(), len(github.writes)) == (0, 2)


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"apply": "yes"}, "must be true or false"),
        ({"settings": "none.toml"}, "actions/checkout"),
        ({}, "has no label"),
    ],
)
def test_an_error_fails_the_job_and_shows_in_its_summary(github, runner, capsys, inputs, message):
    github.labels = []
    summary = runner({}, **inputs)
    assert action.main() == 1
    assert re.search(f"^::error .*{message}", capsys.readouterr().out, re.MULTILINE)
    assert message in summary.read_text()


def test_actionlint_passes_the_action_and_the_documented_workflows(tmp_path):
    """It reads only an action's inputs, so the steps are also given to it as a workflow."""
    if not ACTIONLINT:
        pytest.fail("actionlint is missing. Put it on the PATH, or run: make test")
    (tmp_path / ".git").mkdir()
    (workflows := tmp_path / ".github" / "workflows").mkdir(parents=True)
    (tmp_path / "action.yml").write_text((ROOT / "action.yml").read_text())
    examples = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs" / "bot.md").read_text(), re.DOTALL)
    assert len(examples) == 2
    for place, example in enumerate(examples):
        (workflows / f"{place}.yml").write_text(example.replace("OWNER/threadsift@REF", "./"))
    steps = ACTION["runs"]["steps"]
    assert not [step for step in steps if "${{" in step.get("run", "")]
    trigger = {"workflow_call": {"inputs": {name: {"type": "string"} for name in ACTION["inputs"]}}}
    job = {"runs-on": "ubuntu-latest", "steps": steps}
    (workflows / "steps.yml").write_text(yaml.safe_dump({"on": trigger, "jobs": {"steps": job}}))

    def lint():
        return subprocess.run([ACTIONLINT], cwd=tmp_path, capture_output=True, text=True)

    assert (done := lint()).returncode == 0, done.stdout + done.stderr
    (workflows / "0.yml").write_text((workflows / "0.yml").read_text().replace("apply:", "aply:"))
    assert '"aply" is not defined' in lint().stdout
