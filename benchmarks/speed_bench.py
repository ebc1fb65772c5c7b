"""Times whole processes, in a folder and with a cache of their own."""

import asyncio
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.command import THREADSIFT
from threadsift import Thread
from threadsift.core.records import to_record

ToolCall = tuple[str, dict[str, object]]


class Run(NamedTuple):
    seconds: float
    megabytes: float


class Bench:
    def __init__(self, folder: Path, environment: Mapping[str, str] = {}) -> None:
        folder.mkdir()
        self.folder, self.output = folder, folder / "output"
        self._environment = os.environ | {"THREADSIFT_STORE": str(folder / "store")} | dict(environment)

    def file(self, threads: Iterable[Thread]) -> Path:
        with (path := self.folder / "threads.jsonl").open("w") as file:
            file.writelines(json.dumps(to_record(thread)) + "\n" for thread in threads)
        return path

    def command(self, *arguments: object) -> Run:
        return self.process(THREADSIFT, *arguments)

    def median(self, commands: Iterable[Sequence[object]]) -> float:
        return statistics.median(self.command(*arguments).seconds for arguments in commands)

    def peer(self, name: str, texts: Sequence[str]) -> Run:
        (path := self.folder / "texts.json").write_text(json.dumps(texts))
        return self.process(sys.executable, "-m", "benchmarks.speed_peers", name, path)

    def process(self, *arguments: object) -> Run:
        """From start to exit. What it prints is in `output`."""
        with self.output.open("wb") as output, (self.folder / "messages").open("w+") as messages:
            started = time.perf_counter()
            process = subprocess.Popen(
                list(map(str, arguments)),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=messages,
                env=self._environment,
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
            if process.returncode:
                messages.seek(0)
                sys.exit(messages.read() or f"{arguments[0]} ended with status {process.returncode}.")
        return Run(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))

    def tool_calls(self, source: Path, calls: Sequence[ToolCall]) -> list[float]:
        """The seconds of each, on one MCP server. The first waits for the server to read its source."""
        from mcp import Client, StdioServerParameters

        arguments = ["mcp", str(source), "--decisions", str(self.folder / "decisions.jsonl")]

        async def timed() -> list[float]:
            seconds = []
            server = StdioServerParameters(command=THREADSIFT, args=arguments, env=self._environment)
            async with Client(server) as client:
                for call in calls:
                    started = time.perf_counter()
                    if (answer := await client.call_tool(*call)).is_error:
                        sys.exit(answer.content[0].text)
                    seconds.append(time.perf_counter() - started)
            return seconds

        return asyncio.run(timed())
