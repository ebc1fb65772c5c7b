"""Makes docs/digest.png from the demo's threads. The page uses the Inter font where it is installed."""

import io
import subprocess
import tempfile
from pathlib import Path

from PIL import Image

from benchmarks.browser import chromium, show
from benchmarks.command import THREADSIFT

ROOT = Path(__file__).parent.parent


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        file = Path(folder, "digest.html")
        subprocess.run([THREADSIFT, "digest", ROOT / "examples" / "made-up-issues.jsonl", "-o", file], check=True)
        page = browser.new_page(viewport={"width": 1380, "height": 1240}, device_scale_factor=1.5)
        screenshot = Image.open(io.BytesIO(show(page, file).screenshot())).convert("RGB")
    small = screenshot.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE)
    small.save(ROOT / "docs" / "digest.png", optimize=True)


if __name__ == "__main__":
    main()
