"""`threadsift train`."""

from argparse import Namespace

from threadsift.cli.extras import needing_extra
from threadsift.cli.streams import output


def run(options: Namespace) -> None:
    with output() as console:
        with needing_extra("train"):
            from threadsift.cli import publishing, training
            from threadsift.training.checkpoints import Checkpoint

        folder = training.model_folder(options.output)
        recipe = training.recipe_from(options)
        lesson = training.read_lesson(options, recipe)
        checkpoint = Checkpoint(
            folder.with_name(f"{folder.name}.checkpoint"), recipe, lesson.examples, lesson.held_back
        )
        network = lesson.trainer.train(recipe, lesson.examples, lesson.held_back, checkpoint)
        publishing.publish(lesson, network, recipe, options.output, console)
        checkpoint.path.unlink(missing_ok=True)
