"""The pretrained encoders that the recipe starts from."""

from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def load(name: str | Path) -> tuple[Any, Tokenizer]:
    """From the Hugging Face hub, or from a folder."""
    # On a CPU, the backward pass of fused attention would take half of the time.
    model = AutoModel.from_pretrained(name, dtype=torch.float32, attn_implementation="eager", add_pooling_layer=False)
    if isinstance(name, Path):
        return model, Tokenizer.from_file(str(name / "tokenizer.json"))
    return model, Tokenizer.from_str(AutoTokenizer.from_pretrained(name).backend_tokenizer.to_str())
