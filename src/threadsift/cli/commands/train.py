"""`threadsift train`."""

from argparse import Namespace
from pathlib import Path

from threadsift.cli.extras import needing_extra
from threadsift.cli.streams import output
from threadsift.training.recipes import OURS


def run(options: Namespace) -> None:
    with output() as console:
        with needing_extra("train"):
            from threadsift.cli import publishing, training
            from threadsift.training.checkpoints import Checkpoint

        training.check_folder(options.output)
        recipe = training.recipe_from(options)
        lesson = training.read_lesson(options, recipe)
        checkpoint = None
        if recipe.preset == OURS.preset:  # the others keep none, and one that is there is another run's
            path = Path(f"{options.output.resolve()}.checkpoint")
            checkpoint = Checkpoint(path, recipe, lesson.examples, lesson.held_back)
        network = lesson.trainer.train(recipe, lesson.examples, lesson.held_back, checkpoint)
        publishing.publish(lesson, network, recipe, options.output, console)
        if checkpoint:
            checkpoint.path.unlink(missing_ok=True)
