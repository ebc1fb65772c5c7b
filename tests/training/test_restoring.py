import numpy as np
import torch

from threadsift.model.encoders import WIDTH
from threadsift.model.inputs import FEATURE_COUNT
from threadsift.model.manifest import BUNDLED_FOLDER
from threadsift.model.runtime import Runtime
from threadsift.training.network.restoring import load_reader


def test_the_restored_reader_answers_as_the_bundled_one_does():
    rng = np.random.default_rng(0)
    vectors, features = rng.standard_normal((9, WIDTH), np.float32), rng.random((9, FEATURE_COUNT), np.float32)

    restored = load_reader()(torch.tensor(vectors[None]), torch.tensor(features[None]))

    for logits, scores in zip(restored, Runtime(BUNDLED_FOLDER).read(vectors, features, features), strict=True):
        np.testing.assert_allclose(logits[0].softmax(dim=-1).detach(), scores, atol=1e-4)
