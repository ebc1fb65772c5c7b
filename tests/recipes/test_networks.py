import numpy as np
import pytest
import torch
from transformers import BertConfig, BertModel

from recipes import batches, examples
from recipes.loop import fit, loaded, predict
from recipes.losses import label_loss
from recipes.network import Network
from recipes.packing import PackedEncoder, pack
from threadsift.core.labels import CardLine
from threadsift.model.encoders import english_tokenizer

RECORD = {
    "id": "1",
    "title": "Tabs",
    "body": "Please add tabs. I juggle six files.",
    "comments": [{"body": "Me too."}, {"body": "We will not do this."}],
    "kind": "feature",
    "card": {"ask": [[0, 0, 16]], "reason": [[0, 17, 36]], "voice": [1], "status": [[2, 0, 20]], "outcome": "declined"},
}


@pytest.fixture
def encoder():
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 32}
    return PackedEncoder(BertModel(BertConfig(**sizes), add_pooling_layer=False)).eval()


@pytest.mark.parametrize("has_bfloat16", [True, False])
def test_texts_that_share_a_row_do_not_see_each_other(encoder, monkeypatch, has_bfloat16):
    monkeypatch.setattr("threadsift.training.network.encoders._has_bfloat16", lambda _: has_bfloat16)
    texts = [np.arange(100, 100 + length, dtype=np.int32) for length in (3, 64, 5, 40, 40, 1)]
    alone = torch.cat([encoder(torch.tensor(text[None])) for text in texts])
    torch.testing.assert_close(encoder.read(pack(texts)), alone, atol=0.03, rtol=0)


def test_a_network_learns_a_cards_labels(encoder):
    tokenizer = type(english_tokenizer()).from_str(english_tokenizer().to_str())
    threads = batches.encode([examples.to_example(RECORD, register="issues")], tokenizer)
    network, (batch,) = Network(encoder, width=32, hidden=8), loaded([threads])

    def loss(batch):
        return label_loss(network(batch), batch)

    fit("test", {network: 2e-2}, [batch] * 60, 60, loss)

    logits = predict(network, threads)
    assert [[line for line, logit in zip(CardLine, row, strict=True) if logit > 0] for row in logits.line[1:]] == [
        ["ask"],
        ["reason"],
        ["voice"],
        ["status"],
    ]
    assert examples.OUTCOMES[logits.outcome.argmax()] == "declined"
