"""Runs a command in the tests' own process, which has PyTorch loaded already."""

import subprocess
import sys

from threadsift.cli import main


def call_in_process(monkeypatch, capsys, *arguments):
    monkeypatch.setattr(sys, "argv", ["threadsift", *map(str, arguments)])
    monkeypatch.setenv("TOKENIZERS_PARALLELISM", "false")
    status = 0
    try:
        main()
    except SystemExit as stop:
        status = stop.code
    return subprocess.CompletedProcess(arguments, status, *capsys.readouterr())
