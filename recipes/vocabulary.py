"""Cuts the multilingual encoder's 250,000 pieces, which are most of its size, down to those of our languages."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from heapq import nlargest
from pathlib import Path

from tokenizers import Tokenizer
from wordfreq import get_frequency_dict, top_n_list

from recipes.pretrained import MULTILINGUAL, load

PIECES = {
    "en": 14_000,
    "es": 8000,
    "pt": 8000,
    "fr": 9000,
    "de": 9000,
    "it": 8000,
    "ru": 12_000,
    "zh": 11_000,
    "ja": 9000,
}
_WORDS = 60_000
_SPECIAL_PIECES = 4
_LAST_EUROPEAN_LETTER = "\u052f"


def shrink(texts: Mapping[str, Iterable[str]], run: Path) -> None:
    """Keeps the pieces that are commonest in each language at large, and in our `texts` of it."""
    model, tokenizer = load(MULTILINGUAL)
    tokenizer.no_padding()
    described = json.loads(tokenizer.to_str())
    pieces = described["model"]["vocab"]
    kept = {
        *range(_SPECIAL_PIECES),
        *(n for n, (p, _) in enumerate(pieces) if len(p) == 1 and p <= _LAST_EUROPEAN_LETTER),
    }
    for language, count in PIECES.items():
        frequencies, words = get_frequency_dict(language), top_n_list(language, _WORDS)
        shares: defaultdict[int, float] = defaultdict(float)
        for spelling, weight in ((str, 1.0), (str.capitalize, 1.0 if language == "de" else 0.1), (str.upper, 0.003)):
            for word, encoded in zip(words, tokenizer.encode_batch_fast(list(map(spelling, words))), strict=True):
                for piece in encoded.ids:
                    shares[piece] += frequencies[word] * weight
        ours = Counter(piece for one in tokenizer.encode_batch_fast(list(texts.get(language, []))) for piece in one.ids)
        total = ours.total()
        for piece, uses in ours.items():
            shares[piece] += uses / total
        kept.update(nlargest(count, shares, key=shares.__getitem__))

    rows = sorted(kept)
    described["model"]["vocab"] = [pieces[row] for row in rows]
    described["added_tokens"] = [added for added in described["added_tokens"] if added["id"] < _SPECIAL_PIECES]
    table = model.get_input_embeddings().weight
    table.data, model.config.vocab_size = table.data[rows], len(rows)
    model.save_pretrained(run / "shrunk")
    Tokenizer.from_str(json.dumps(described)).save(str(run / "shrunk" / "tokenizer.json"), pretty=False)
