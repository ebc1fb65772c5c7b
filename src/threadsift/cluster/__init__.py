"""`analyze` on Ray Data. It needs the `ray` extra."""

import os

# ONNX Runtime reports to Microsoft unless this is set before it is imported, and an actor imports this package first.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
