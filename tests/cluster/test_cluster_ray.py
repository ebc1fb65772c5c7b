import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import tomllib
from contextlib import suppress
from importlib.machinery import ModuleSpec
from pathlib import Path
from unittest.mock import Mock

import psutil
import pytest

from threadsift.cluster import session


def test_a_local_ray_keeps_to_loopback_and_outlives_an_actor(command, call, write, lines, out):
    """The one test that starts Ray."""
    threads = [json.loads(lines[n % len(lines)]) | {"id": n, "title": f"Add \ud83d {n}"} for n in range(750)]
    source = write([json.dumps(thread).encode() + b"\n" for thread in threads])
    with tempfile.TemporaryDirectory(dir="/tmp") as home:  # pytest's own path is too long for Ray's sockets
        arguments = [command, "analyze", f"{source.as_uri()}?sig=hunter2", "--ray", "--jobs", "2", "-o", out]
        settings = os.environ | {"HOME": home, "RAY_TMPDIR": home, "RAY_ADDRESS": "127.0.0.1:0"}
        driver = psutil.Popen(arguments, env=settings, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        try:
            actor = frozen_in_mid_shard(driver, out)
            started = {process.pid: process for process in [driver, *driver.children(recursive=True)]}
            sockets = [found for found in psutil.net_connections() if found.pid in started]
            actor.kill()
            printed, messages = driver.communicate(timeout=300)
        finally:
            with suppress(psutil.NoSuchProcess):
                driver.kill()
        files = [file for file in Path(home).rglob("*") if file.is_file()]
        assert not [file for file in files if file.name in ("auth_token", "dashboard.log")]
        assert not [file for file in files if b"hunter2" in file.read_bytes()]

    assert (driver.returncode, printed) == (0, "")
    assert messages.endswith(f"threadsift: wrote {out}: 3 shards.\n")
    assert "".join(part.read_text() for part in sorted(out.glob("part-*"))) == call("analyze", source).stdout
    assert not list(out.glob(".*"))
    assert {found.status for found in sockets} >= {psutil.CONN_LISTEN, psutil.CONN_ESTABLISHED}
    addresses = {end.ip.removeprefix("::ffff:") for found in sockets for end in (found.laddr, found.raddr) if end}
    assert addresses <= {"127.0.0.1", "::1"}
    _, left = psutil.wait_procs(started.values(), timeout=3)
    assert not [process for process in left if process.status() != psutil.STATUS_ZOMBIE]


def frozen_in_mid_shard(driver, out):
    while driver.poll() is None:
        for process in driver.children(recursive=True) if any(out.glob(".*.tmp")) else []:
            with suppress(psutil.Error):
                if any(Path(file.path).parent == out for file in process.open_files()):
                    process.suspend()
                    return process
        time.sleep(0.05)
    raise AssertionError(f"No actor was seen at work: {driver.stderr.read()}")


@pytest.mark.parametrize("address", ["local", "auto"])
@pytest.mark.parametrize(("release", "said"), [("2.610.0", "pip install 'ray[data]==2.61.*'"), ("2.61.3", "imported")])
def test_a_ray_that_cannot_be_kept_discreet_is_not_started(
    call, write, lines, out, monkeypatch, release, said, address
):
    monkeypatch.setitem(sys.modules, "ray", ray := Mock(__spec__=ModuleSpec("ray", None)))
    monkeypatch.setattr(session, "version", lambda _: release)
    result = call("analyze", write(lines), "--ray", address, "-o", out)
    assert (result.returncode, ray.mock_calls) == (1, [])
    assert said in result.stderr


def test_the_extra_installs_the_ray_that_was_tested():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert f"ray[data]=={session.TESTED_RAY}*" in project["optional-dependencies"]["ray"]


def test_an_address_where_nothing_answers_is_told_at_once(call, write, lines, out):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        result = call("analyze", write(lines), "--ray", address, "-o", out)
    assert result.returncode == 1
    assert f"No Ray answers at {address}" in result.stderr
