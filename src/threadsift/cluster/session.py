"""Starts a Ray that keeps to this machine, or joins a cluster."""

import logging
import os
import secrets
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from importlib.metadata import version
from typing import Any
from unittest.mock import patch

from threadsift.core.errors import ThreadsiftError

LOCAL = "local"
LOOPBACK = "127.0.0.1"
_SPARE_STORE_BYTES = 256 << 20  # only the model and shard numbers pass through the object store
_CONNECTING_SECONDS = 10
# Ray has no setting for two of its habits, so we rely on private names, which any minor release may change.
TESTED_RAY = "2.61."


@contextmanager
def discreet_ray(*, own_nodes: bool) -> Iterator[Any]:
    """The `ray` module, kept from contacting anything but the cluster. Nodes must be started inside."""
    if not (installed := version("ray")).startswith(TESTED_RAY):
        raise ThreadsiftError(
            f"threadsift cannot keep Ray {installed} from contacting other hosts, so it was not started. "
            f"Run: pip install 'ray[data]=={TESTED_RAY}*'"
        )
    if "ray" in sys.modules:
        raise ThreadsiftError("Ray was imported before threadsift could give it its settings. Use a new process.")
    settings = {
        "RAY_USAGE_STATS_ENABLED": "0",
        # Despite its name it holds on Linux too. Without it Ray swaps 127.0.0.1 for the address that leads to
        # 8.8.8.8, and then listens on every interface.
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",  # under `uv run`, it would send the working directory to the cluster
        # Ray's core prints a false alarm, as an error, about the arguments of every Ray Data actor.
        "RAY_BACKEND_LOG_LEVEL": os.environ.get("RAY_BACKEND_LOG_LEVEL", "fatal"),
    }
    if own_nodes:
        # Other users of the machine can reach loopback. Left alone, Ray would keep a token in the home folder.
        settings |= {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}
    with (
        patch.dict(os.environ, settings),
        # With the dashboard and usage reports off, this process still asks the clouds' metadata services where it runs.
        patch("ray._private.node.Node.start_api_server"),
        # The job's record and logs would hold the command line, with any password in a URI.
        patch("ray._private.utils.get_entrypoint_name", return_value="threadsift analyze"),
    ):
        import ray

        yield ray


def node_options(cores: int, model_bytes: int = 0) -> dict[str, Any]:
    """Counting no accelerators spares their detection, which asks a metadata service about a TPU."""
    return {
        "num_cpus": cores,
        "num_gpus": 0,
        "resources": {"TPU": 0},
        "include_dashboard": False,
        "object_store_memory": model_bytes + _SPARE_STORE_BYTES,
    }


@contextmanager
def ray_session(address: str, cores: int, model_bytes: int) -> Iterator[None]:
    """`cores` and `model_bytes` size a local Ray."""
    is_local = address == LOCAL
    if address not in (LOCAL, "auto"):
        _check_reachable(address)
    # Ray tells of lost workers on standard output. It keeps the stream until exit, so not a progress bar's stand-in.
    with discreet_ray(own_nodes=is_local) as ray, redirect_stdout(sys.__stderr__):
        own = node_options(cores, model_bytes) | {"_node_ip_address": LOOPBACK} if is_local else {}
        try:
            try:
                with _without_standard_error():
                    ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **own)
            except Exception as error:  # Ray has no narrower base class
                cause = str(error).strip().partition("\n")[0].rstrip(".")
                if is_local:
                    raise ThreadsiftError(f"Ray did not start ({cause}).") from None
                cure = "Run this on one of its nodes, with the same Ray and Python."
                raise ThreadsiftError(f"Cannot join the Ray cluster at {address} ({cause}). {cure}") from None
            yield
        finally:
            ray.shutdown(wait_for_processes=True)


@contextmanager
def _without_standard_error() -> Iterator[None]:
    """Ray's core announces its log level there, past Python's logging."""
    kept, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(nowhere, 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
        os.close(nowhere)


def _check_reachable(address: str) -> None:
    """Ray would go on trying for minutes."""
    host, _, port = address.rpartition(":")
    try:
        socket.create_connection((host.strip("[]"), int(port)), _CONNECTING_SECONDS).close()
    except OSError as error:
        cure = "Give the address that `ray start --head` printed, or none for a local Ray."
        raise ThreadsiftError(f"No Ray answers at {address} ({error.strerror or error}). {cure}") from None
