"""Sentence encoders: any Hugging Face transformer with mean pooling, to be fine-tuned or left frozen."""

import functools
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedModel
from transformers.utils import logging

from threadsift.core.errors import ModelError
from threadsift.model.inputs import MOST_TOKENS, Tokens

# The families whose sentences can share a row, and the position that each gives to a sentence's first token.
_FIRST_POSITION = {"bert": 0, "distilbert": 0, "roberta": 2, "xlm-roberta": 2}
_MOST_PARAMETERS = 500_000_000  # an ONNX file holds 2 GB
_ROW_STEP = 32  # few row widths, since the matrix library plans anew for each shape
_WIDEST_SHORT_ROW = 64
_SENTENCES_PER_PASS = 256
_SHORTEST_SHARE_IN_GROUP = 0.85


class SentenceVectors(nn.Module):
    """What a reader needs of an encoder."""

    width: int

    @property
    def device(self) -> torch.device:
        return torch.device("cpu")

    def encode(self, sentences: Sequence[Tokens]) -> Tensor:
        raise NotImplementedError


class SentenceEncoder(SentenceVectors):
    def __init__(self, transformer: PreTrainedModel) -> None:
        super().__init__()
        self.transformer, self.width = transformer, int(transformer.config.hidden_size)
        # Words that training never meets would be left behind by those that it moves.
        transformer.get_input_embeddings().requires_grad_(False)
        # On a CPU, dropout and fused attention's backward pass would each take a third of the time.
        transformer.set_attn_implementation("eager")
        for module in transformer.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0.0

    @property
    def device(self) -> torch.device:
        return self.transformer.device

    def forward(self, tokens: Tensor, mask: Tensor | None = None) -> Tensor:
        states: Tensor = self.transformer(input_ids=tokens, attention_mask=mask).last_hidden_state
        if mask is None:
            return states.mean(dim=1)
        return (states * mask.unsqueeze(-1)).sum(dim=1) / mask.sum(dim=1, keepdim=True)

    def encode(self, sentences: Sequence[Tokens]) -> Tensor:
        """A vector for each sentence, with repeats encoded once and little padding."""
        distinct = sorted(set(sentences), key=lambda tokens: (-len(tokens), tokens))
        if self.transformer.config.model_type in _FIRST_POSITION:
            vectors = [self._packed(group) for group in _long_and_short(distinct)]
        else:
            vectors = [self._padded(group) for group in _of_similar_length(distinct)]
        row = {sentence: index for index, sentence in enumerate(distinct)}
        return torch.cat(vectors).float()[[row[sentence] for sentence in sentences]]

    def _padded(self, sentences: Sequence[Tokens]) -> Tensor:
        tokens = pad_sequence([torch.tensor(sentence) for sentence in sentences], batch_first=True)
        mask = torch.arange(tokens.shape[1]) < torch.tensor([[len(sentence)] for sentence in sentences])
        return self.forward(tokens.to(self.transformer.device), mask.long().to(self.transformer.device))

    def _packed(self, longest_first: Sequence[Tokens]) -> Tensor:
        """Several sentences to a row, each attending to itself alone: one pass for all lengths."""
        device, count = self.transformer.device, len(longest_first)
        tokens, positions, owners = torch.tensor(_rows(longest_first), device=device).unbind(dim=-1)
        is_apart = owners[:, None, :, None] != owners[:, None, None, :]
        states = self.transformer(
            input_ids=tokens,
            position_ids=positions + _FIRST_POSITION[self.transformer.config.model_type],
            attention_mask=is_apart * -1e9,
        ).last_hidden_state
        sums = torch.zeros(count + 1, self.width, device=device)
        sums = sums.index_add(0, owners.flatten(), states.flatten(end_dim=1).float())
        return sums[:count] / torch.tensor([[len(sentence)] for sentence in longest_first], device=device)


class FrozenEncoder(SentenceEncoder):
    """Never changes, so each sentence is encoded once, however many epochs and runs ask for it."""

    def __init__(self, transformer: PreTrainedModel) -> None:
        super().__init__(transformer.requires_grad_(False))
        self.vectors: dict[Tokens, Tensor] = {}

    def encode(self, sentences: Sequence[Tokens]) -> Tensor:
        if unseen := [tokens for tokens in sentences if tokens not in self.vectors]:
            with mixed_precision(self.transformer.device):
                self.vectors.update(zip(unseen, super().encode(unseen).cpu(), strict=True))
        return torch.stack([self.vectors[tokens] for tokens in sentences]).to(self.transformer.device)


def load_transformer(name: str) -> PreTrainedModel:
    """From a folder or from the Hugging Face hub, on the GPU if there is one."""
    transformer: PreTrainedModel = _from_pretrained(AutoModel, name, dtype=torch.float32)
    if transformer.config.is_encoder_decoder:
        raise ModelError(f"{name} is an encoder and a decoder. Name an encoder alone, such as a BERT or a RoBERTa.")
    if transformer.num_parameters() > _MOST_PARAMETERS:
        raise ModelError(f"{name} is too large for a model folder. Name an encoder of under 500 million parameters.")
    nn.Module.to(transformer, torch.accelerator.current_accelerator(check_available=True) or "cpu")
    return transformer


def load_tokenizer(name: str) -> Tokenizer:
    wrapper = _from_pretrained(AutoTokenizer, name)
    if not hasattr(wrapper, "backend_tokenizer"):
        raise ModelError(f"{name} has no tokenizer for the tokenizers library. Name another encoder.")
    positions = getattr(_from_pretrained(AutoConfig, name), "max_position_embeddings", MOST_TOKENS + 2)
    tokenizer: Tokenizer = Tokenizer.from_str(wrapper.backend_tokenizer.to_str())
    tokenizer.no_padding()
    tokenizer.enable_truncation(min(MOST_TOKENS, wrapper.model_max_length, positions - 2))  # RoBERTa skips two
    return tokenizer


def mixed_precision(device: torch.device) -> torch.autocast:
    """bfloat16 is four times as fast where the hardware has it, and far slower where it has not."""
    return torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16(device.type))


@functools.cache
def _has_bfloat16(device_type: str) -> bool:
    if device_type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device_type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _from_pretrained(loader: Any, name: str, **options: Any) -> Any:
    # It would list the pretraining heads that we have no use for.
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        return loader.from_pretrained(name, trust_remote_code=False, **options)
    except (OSError, ValueError, ImportError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(f"Cannot load the encoder {name}: {cause} Name a Hugging Face model, or its folder.") from None


def _rows(longest_first: Sequence[Tokens]) -> list[list[tuple[int, int, int]]]:
    """Each cell is a token, its position and its sentence. Padding belongs to a sentence past the last."""
    width = -(-len(longest_first[0]) // _ROW_STEP) * _ROW_STEP
    rows: list[list[tuple[int, int, int]]] = []
    for owner, tokens in enumerate(longest_first):
        row = next((row for row in rows if len(row) + len(tokens) <= width), None)
        if row is None:
            rows.append(row := [])
        row += [(token, position, owner) for position, token in enumerate(tokens)]
    return [row + [(0, 0, len(longest_first))] * (width - len(row)) for row in rows]


def _long_and_short(longest_first: Sequence[Tokens]) -> Iterator[list[Tokens]]:
    """Attention costs the square of a row's width, so the few long sentences get a pass of their own."""
    for _, group in groupby(longest_first, key=lambda tokens: len(tokens) > _WIDEST_SHORT_ROW):
        while sentences := list(islice(group, _SENTENCES_PER_PASS)):
            yield sentences


def _of_similar_length(longest_first: Sequence[Tokens]) -> Iterator[list[Tokens]]:
    group: list[Tokens] = []
    for tokens in longest_first:
        is_shorter = group and len(tokens) + 2 < len(group[0]) * _SHORTEST_SHARE_IN_GROUP
        if is_shorter or len(group) == _SENTENCES_PER_PASS:
            yield group
            group = []
        group.append(tokens)
    yield group
