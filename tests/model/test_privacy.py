import os
import subprocess
import sys


def test_onnx_runtime_starts_no_telemetry(tmp_path, demo):
    """Where it does, it stores a device id and a queue of events in the user's cache."""
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    program = "import sys, threadsift; list(threadsift.Analyzer().analyze(threadsift.read(sys.argv[1])))"
    subprocess.run([sys.executable, "-c", program, demo], env=environment, check=True)
    assert list(tmp_path.iterdir()) == []
