from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from threadsift import Analyzer, read
from threadsift.model.manifest import BUNDLED_FOLDER, TOKENIZER_FILE
from threadsift.training.data.examples import to_examples
from threadsift.training.data.instances import to_instance
from threadsift.training.export.folder import agreement
from threadsift.training.fit import validation
from threadsift.training.network.restoring import load_network

EXAMPLE = Path(__file__).parents[1] / "fixtures" / "made-up-issues.jsonl"


def test_the_restored_network_answers_as_the_bundled_model_does():
    analyses = [analysis for analysis in Analyzer().analyze(read(EXAMPLE)) if analysis.kind]
    tokenizer = Tokenizer.from_file(str(BUNDLED_FOLDER / TOKENIZER_FILE))
    instances = [to_instance(example, tokenizer) for example in to_examples(analyses)]

    logits = validation.predict(load_network(), instances)

    assert min(agreement(BUNDLED_FOLDER, instances, logits).values()) > 0.95
    scores = [list(analysis.scores.values()) for analysis in analyses]
    assert np.abs(logits.kind.softmax(dim=1).numpy() - scores).mean() < 0.01
