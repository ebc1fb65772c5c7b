from functools import partial

import pytest

from tests.in_process import call_in_process
from threadsift.cluster import actors, inputs
from threadsift.cluster.worker import Worker


@pytest.fixture
def call(monkeypatch, capsys):
    """Runs a command in this process."""
    return partial(call_in_process, monkeypatch, capsys)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def sharded(call, monkeypatch, out):
    """`analyze --ray` with shards of three records, and a real worker in this process in place of Ray's actors.

    The result's `done` lists the first record of each shard that was analyzed. `pick` chooses and orders the tasks,
    and `before` is called with the job.
    """
    monkeypatch.setattr(inputs, "FEWEST_RECORDS", 3)

    def sharded(*arguments, pick=list, before=None, output=out):
        done = []

        def run_here(job, address, actors):
            if before:
                before(job)
            worker = Worker(job)
            for index in pick(range(len(job.tasks))):
                done.append(job.tasks[index].shard.first)
                yield worker.attempt(index)

        monkeypatch.setattr(actors, "run_on_ray", run_here)
        result = call("analyze", *arguments, "--ray", "-o", output)
        result.done, result.parts = done, "".join(part.read_text() for part in sorted(out.glob("part-*")))
        return result

    return sharded


@pytest.fixture
def lines(demo):
    """Eleven threads."""
    return demo.read_bytes().splitlines(keepends=True)


@pytest.fixture
def write(tmp_path):
    def write(content, name="issues.jsonl"):
        (path := tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else b"".join(content))
        return path

    return write
