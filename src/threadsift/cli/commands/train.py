"""`threadsift train`."""

from argparse import Namespace
from pathlib import Path

from threadsift.cli.streams import output
from threadsift.core.extras import needing_extra
from threadsift.training.recipes import OURS


def run(options: Namespace) -> None:
    with output() as console:
        with needing_extra("train"):
            from threadsift.cli import publishing, training
            from threadsift.training.fit.checkpoints import Checkpoint

        training.check_folder(options.output)
        recipe = training.recipe_from(options)
        training_set = training.read_training_set(options, recipe)
        checkpoint = None
        if recipe.preset == OURS.preset:  # the others keep none, and one that is there is another run's
            path = Path(f"{options.output.resolve()}.checkpoint")
            checkpoint = Checkpoint(path, recipe, training_set.examples, training_set.held_back)
        network = training_set.trainer.train(recipe, training_set.examples, training_set.held_back, checkpoint)
        publishing.publish(training_set, network, recipe, options.output, console)
        if checkpoint:
            checkpoint.path.unlink(missing_ok=True)
