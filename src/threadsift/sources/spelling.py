"""Compares names as people mean them: without case, accents, spaces or punctuation."""

import re
import unicodedata
from functools import lru_cache


@lru_cache(maxsize=4096)
def folded(name: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", name.casefold().replace("ı", "i"))) or name.strip()


def word_list(names: str) -> list[str]:
    """The folded forms of names with commas between them."""
    return [folded(name) for name in names.split(",")]
