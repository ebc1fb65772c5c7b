import math
from dataclasses import replace

import pytest
import torch

from threadsift import Kind, Role, Sentence, Thread
from threadsift.training.data.examples import to_examples
from threadsift.training.fit import tuning
from threadsift.training.fit.trainers import DemarTrainer
from threadsift.training.network import demar
from threadsift.training.network.multitask import Network
from threadsift.training.recipes import DEMAR


@pytest.fixture(scope="module")
def trainer(tiny_encoder):
    return DemarTrainer(tiny_encoder)


def report(count, kind=Kind.BUG):
    body = "".join(f"Step {number:02} is quite slow here. " for number in range(count))
    spans = tuple(Sentence(part=0, start=28 * n, end=28 * n + 27, role=Role.DRAWBACK) for n in range(count))
    return Thread(id=str(count), body=body, kind=kind, sentences=spans)


def test_cleaning_removes_special_characters_and_case(trainer):
    assert trainer.tokenizer.encode("Add <C++>, PLEASE!").tokens == ["[CLS]", "add", "c", "please", "[SEP]"]


def test_training_and_the_exported_graph_read_alike(trainer):
    network = Network(trainer.encoder, demar.DemarReader(trainer.encoder.width, hidden=4))
    batch = trainer.instances(to_examples([report(3), report(10), report(23)]))
    together = network(batch)
    apart = [network.reader(trainer.encoder.encode(i.tokens)[None], torch.tensor(i.features)[None]) for i in batch]
    torch.testing.assert_close(together.kind, torch.cat([logits.kind for logits in apart]))
    torch.testing.assert_close(together.role, torch.cat([logits.role[0] for logits in apart]))


def test_the_loss_is_the_papers_equation_3(trainer):
    network = Network(trainer.encoder, demar.DemarReader(trainer.encoder.width, hidden=4))
    for parameter in network.reader.parameters():
        torch.nn.init.zeros_(parameter)
    batch = trainer.instances(to_examples([report(2), report(7, Kind.FEATURE)]))
    assert demar.demar_loss(network, batch, 0.3).item() == pytest.approx(0.3 * math.log(2) + 0.7 * math.log(7))


def test_each_sentence_is_encoded_once_and_the_encoder_never_changes(trainer):
    examples = to_examples([report(12), report(4, Kind.FEATURE)])
    recipe = replace(DEMAR, hidden=4, epochs=2)
    before = [parameter.clone() for parameter in trainer.encoder.parameters()]
    trainer.train(recipe, examples, examples)
    passes = []
    with trainer.encoder.transformer.register_forward_hook(lambda *_: passes.append(1)):
        trainer.train(recipe, examples, examples)
    assert not passes
    assert all(map(torch.equal, before, trainer.encoder.parameters()))


def test_the_greedy_search_carries_each_choice_forward():
    tried = []

    def figures_of(recipe):
        tried.append((recipe.hidden, recipe.batch_size))
        return {"one": -abs(recipe.hidden - 64), "other": -abs(recipe.batch_size - 8)}

    stages = list(tuning.greedy_search(DEMAR, {"hidden": [32, 64, 128], "batch_size": [8, 32]}, figures_of))
    assert tried == [(32, 32), (64, 32), (128, 32), (64, 8)]
    assert tuning.best(stages[-1]).recipe == replace(DEMAR, hidden=64, batch_size=8)
