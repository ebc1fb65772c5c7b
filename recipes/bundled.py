"""Rebuilds the bundled model: `make model`. Each stage leaves a file, and is skipped if that file is there."""

import argparse
from collections import defaultdict
from pathlib import Path

from recipes import conventions, english, examples, meaning, mixture, multilingual, products, publishing, vocabulary

# By the file that it makes. Each takes the run's folder and the file to write.
STAGES = {
    "english.pt": english.train,
    "meaning.pt": meaning.train,
    "multilingual.pt": multilingual.train,
    "conventions.pt": conventions.train,
}


def prepare(data: Path, run: Path) -> None:
    run.mkdir(parents=True, exist_ok=True)
    known = products.gather(data)
    products.save(known, run / "products.xz")
    if not (run / "shrunk").exists():
        texts = defaultdict(list)
        for post in (post for product in known for post in product.posts):
            texts[post.language].append(post.opening)
        vocabulary.shrink(texts, run)
    examples.save(mixture.read_mixture(data), run / "examples.xz")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the data folder")
    parser.add_argument("--run", type=Path, required=True, help="the folder for the stages' files")
    options = parser.parse_args()
    if not (options.run / "examples.xz").exists():
        prepare(options.data, options.run)
    for name, train in STAGES.items():
        if not (options.run / name).exists():
            train(options.run, unfinished := options.run / f"unfinished-{name}")
            unfinished.replace(options.run / name)
    publishing.publish(options.run)


if __name__ == "__main__":
    main()
