import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from threadsift import Analyzer
from threadsift.model.manifest import BUNDLED_FOLDER

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _no_real_tracker_or_store(monkeypatch, tmp_path_factory):
    """Subprocesses inherit this too. `owner/repo` leads to a closed port unless a test starts a stand-in."""
    for name in list(os.environ):
        if name.startswith(("GITHUB_", "GH_", "GITLAB_", "JIRA_", "BUGZILLA_", "DISCOURSE_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("GITHUB_API_URL", "http://127.0.0.1:0")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("THREADSIFT_STORE", str(tmp_path_factory.mktemp("cache") / "threadsift"))


@pytest.fixture(scope="session")
def analyzer():
    return Analyzer()


@pytest.fixture(scope="session")
def demo():
    return Path(__file__).parent / "fixtures" / "made-up-issues.jsonl"


@pytest.fixture(scope="session")
def command():
    return str(Path(sys.executable).with_name("threadsift"))


@pytest.fixture
def run(command, monkeypatch):
    """Runs the installed command at 80 columns."""
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def run(*arguments, stdin=""):
        return subprocess.run([command, *map(str, arguments)], input=stdin, capture_output=True, encoding="utf-8")

    return run


@pytest.fixture
def jsonl(tmp_path):
    def write(*records):
        path = tmp_path / "threads.jsonl"
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        return path

    return write


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of an untrained BERT that is small enough to train in a second."""
    import torch
    from transformers import BertConfig, BertModel, TokenizersBackend

    folder = tmp_path_factory.mktemp("tiny-encoder")
    torch.manual_seed(0)
    config = BertConfig(hidden_size=32, num_hidden_layers=2, num_attention_heads=2, intermediate_size=64)
    BertModel(config).save_pretrained(folder)
    TokenizersBackend(tokenizer_file=str(BUNDLED_FOLDER / "tokenizer.json")).save_pretrained(folder)
    return str(folder)


def pytest_make_parametrize_id(val, argname):
    """An archive's bytes hold the time, and all workers must collect the same ids."""
    return argname if isinstance(val, bytes) else None
