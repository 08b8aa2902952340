"""Trains on a folder of data sets, saves the parameters, and prints held-out figures."""

from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from safetensors.numpy import save_file

from classifier.metaphors.counts.table import load_table
from classifier.metaphors.learned.build import build
from classifier.metaphors.learned.clues import Analyser
from classifier.metaphors.learned.files import ENCODER, PARAMETERS_FILE
from classifier.metaphors.learned.pieces import Splitter
from classifier.metaphors.learned.reader import Reader
from classifier.metaphors.learned.training.batches import prepare
from classifier.metaphors.learned.training.data import read_lessons
from classifier.metaphors.learned.training.fitting import train
from classifier.metaphors.learned.training.report import report
from classifier.metaphors.wordnet.lexicon import load_lexicon

LAYERS, EPOCHS = 6, 2.5


def show_progress(step: str, done: int, total: int) -> None:
    if done % 50 == 0:
        print(f"{step}: step {done:,} of {total:,}", flush=True)


def main() -> None:
    parser = ArgumentParser(description="Rebuild the parameters of the `learned` metaphor method.")
    parser.add_argument("folder", type=Path, help="the training sets")
    parser.add_argument("--output", type=Path, default=PARAMETERS_FILE)
    parser.add_argument("--layers", type=int, default=LAYERS, choices=range(1, 13))
    parser.add_argument("--epochs", type=float, default=EPOCHS)
    options = parser.parse_args()
    try:
        lessons = read_lessons(options.folder)
    except OSError as error:
        parser.error(f"{error}. docs/metaphors-learned.md lists the files that it needs.")

    taught = [lesson for lesson in lessons if not lesson.is_held_out]
    analyser = Analyser(Splitter(ENCODER.fetch()), load_lexicon(), load_table())
    prepared = map(prepare, taught, analyser.analyse([lesson.text for lesson in taught]))
    trained = train([*filter(None, prepared)], options.layers, options.epochs, show_progress)
    save_file(trained, options.output)

    with TemporaryDirectory() as folder:
        build(Path(folder), options.output)
        held_out = [lesson for lesson in lessons if lesson.is_held_out]
        print(*report(held_out, Reader(Path(folder), options.output)), sep="\n")


if __name__ == "__main__":
    main()
