import copy
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel

from threadsift import Analyzer, InfoType, Kind, Role, Sentence, Thread, ThreadsiftError, read
from threadsift.core.labels import LABELS
from threadsift.model.manifest import BUNDLED_FOLDER
from threadsift.training.data.examples import to_examples
from threadsift.training.data.instances import epoch_batches, to_instance
from threadsift.training.export.folder import agreement, export
from threadsift.training.fit import validation
from threadsift.training.fit.calibration import calibrate
from threadsift.training.fit.checkpoints import Checkpoint
from threadsift.training.fit.fitting import Schedule, fit
from threadsift.training.fit.stopping import Stopping
from threadsift.training.network.encoders import SentenceEncoder
from threadsift.training.network.losses import label_loss
from threadsift.training.network.multitask import Network, ThreadReader, sentences_of

TOKENIZER = Tokenizer.from_file(str(BUNDLED_FOLDER / "tokenizer.json"))
SCHEDULE = Schedule(epochs=45, encoder_rate=3e-3, reader_rate=3e-3)


def tiny_transformer(family):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    return AutoModel.from_config(AutoConfig.for_model(family, **sizes))


def tiny_network():
    return Network(SentenceEncoder(tiny_transformer("bert")), ThreadReader(32))


def batches_of(examples):
    return partial(epoch_batches, examples, TOKENIZER, 20)


@pytest.fixture(scope="module")
def threads(analyzer, demo):
    return [analysis for analysis in analyzer.analyze(islice(read(demo), 8)) if not analysis.abstained]


@pytest.fixture(scope="module")
def instances(threads):
    return [to_instance(example, TOKENIZER) for example in to_examples(threads)]


@pytest.fixture(scope="module")
def trained(threads):
    network = tiny_network()
    fit(network, batches_of(to_examples(threads)), SCHEDULE)
    return network


def test_it_learns_all_three_tasks(trained, instances):
    assert min(validation.measure(validation.predict(trained, instances), instances).values()) > 0.9


def test_the_exported_folder_loads_and_agrees(trained, threads, instances, tmp_path):
    expected = validation.predict(trained, instances)
    calibration = sentences_of(instances)
    export(
        trained,
        TOKENIZER,
        tmp_path,
        calibration=calibration,
        base_encoder="tiny",
        labels=LABELS,
        thresholds={},
        languages=["en"],
    )
    assert min(agreement(tmp_path, instances, expected).values()) >= 0.97
    assert [analysis.kind for analysis in Analyzer(tmp_path).analyze(threads)] == [thread.kind for thread in threads]


def test_calibration_undoes_overconfidence_and_changes_no_label(trained, instances):
    network = copy.deepcopy(trained)
    # With a third of the labels wrong, a network that learned the right ones is too sure.
    wrong = [replace(one, info_type=np.roll(one.info_type, 1, axis=1)) for one in instances]
    held_back = instances * 2 + wrong
    before = validation.predict(network, held_back).info_type

    calibrate(network, held_back)

    after = validation.predict(network, held_back).info_type
    assert torch.equal(before.argmax(dim=1), after.argmax(dim=1))
    sureness = [logits.softmax(dim=1).amax(dim=1).mean().item() for logits in (before, after)]
    assert sureness[1] < min(0.8, sureness[0])


def test_a_head_without_labels_gets_no_gradient():
    network = tiny_network()
    (example,) = to_examples([Thread(id="1", title="Add a dark theme", kind=Kind.FEATURE)])
    label_loss(network, [to_instance(example, TOKENIZER)]).backward()
    assert network.reader.kind.weight.grad.any()
    assert not network.reader.role.weight.grad.any()
    assert not network.reader.info_type.weight.grad.any()


def test_a_stopped_run_resumes_to_the_same_weights(threads, tmp_path):
    examples, schedule = to_examples(threads), replace(SCHEDULE, epochs=3)
    steps = iter(range(3))

    def stopping_loss(network, batch):
        if next(steps, None) is None:
            raise KeyboardInterrupt
        return label_loss(network, batch)

    def run(network, name, taught=examples, loss=label_loss):
        checkpoint = Checkpoint(tmp_path / name, taught, steps_apart=1)
        stopping = Stopping(lambda last_loss: -last_loss, patience=99, steps_per_check=2)
        fit(network, batches_of(taught), schedule, loss=loss, stopping=stopping, checkpoint=checkpoint)

    straight, resumed = tiny_network(), tiny_network()
    run(straight, "straight")
    with pytest.raises(KeyboardInterrupt):
        run(tiny_network(), "stopped", loss=stopping_loss)
    run(resumed, "stopped")
    torch.testing.assert_close(resumed.state_dict(), straight.state_dict())
    with pytest.raises(ThreadsiftError, match="other threads or settings"):
        run(resumed, "stopped", taught=examples[1:])


def test_stopping_early_keeps_the_best_weights(threads):
    network, scores, seen = tiny_network(), [0.2, 0.5, 0.4, 0.3, 0.9], []

    def score(_):
        seen.append(network.reader.kind.weight.clone())
        return scores[len(seen) - 1]

    fit(network, batches_of(to_examples(threads)), SCHEDULE, stopping=Stopping(score, patience=2))
    assert len(seen) == 4
    assert torch.equal(network.reader.kind.weight, seen[1])
    assert not torch.equal(seen[1], seen[3])


@pytest.mark.parametrize("family", ["bert", "distilbert", "roberta", "xlm-roberta", "mpnet"])
def test_a_sentence_gets_the_same_vector_in_a_batch_as_alone(family):
    encoder = SentenceEncoder(tiny_transformer(family)).eval()
    sentences = [tuple(range(5 + length, 5 + 2 * length)) for length in (3, 70, 9, 3, 31, 32, 8)]
    alone = torch.cat([encoder(torch.tensor([tokens])) for tokens in sentences])
    torch.testing.assert_close(encoder.encode(sentences), alone, atol=1e-5, rtol=0)


def test_a_huge_opening_post_is_taught_in_pieces():
    body = " ".join(f"Step {number} is quite slow here." for number in range(500))
    span = Sentence(part=0, start=0, end=len(body), role=Role.DRAWBACK, info_type=InfoType.MOTIVATION)
    batches = epoch_batches(to_examples([Thread(id="1", body=body, sentences=(span,))]), TOKENIZER, size=60, seed=0)
    sizes = [len(sentences_of(batch)) for batch in batches]
    assert (sum(sizes), max(sizes)) == (500, 200)
    assert label_loss(tiny_network(), batches[sizes.index(200)]).isfinite()


def test_labels_move_to_our_sentences_by_overlap():
    spans = (
        Sentence(part=0, start=0, end=7, role=Role.TRIVIA),
        Sentence(part=0, start=7, end=40, role=Role.EXPLANATION, info_type=InfoType.MOTIVATION),
    )
    thread = Thread(id="1", body="Use os.path for this. It is much safer.\n\nThanks a lot.", sentences=spans)
    (example,) = to_examples([thread])
    assert example.roles == [(Role.EXPLANATION,)] * 2
    assert example.info_types == [InfoType.MOTIVATION] * 2


def test_hints_are_hidden_from_at_least_half_of_the_threads():
    examples = to_examples(
        [Thread(id="1", title="[Feature] Tabs", body="## Motivation\nI need them.", kind=Kind.FEATURE)]
    )
    batches = epoch_batches(examples * 1000, TOKENIZER, size=50, seed=0)
    shown = [" ".join(map(TOKENIZER.decode, instance.tokens)) for batch in batches for instance in batch]
    assert sum("feature" not in text and "motivation" not in text for text in shown) >= 500
    assert sum("feature" in text for text in shown) >= 250
