"""How figures and models are written in the tables."""

from collections.abc import Iterable, Sequence

NAMES = {
    "demar": "DEMAR",
    "demar_discovery": "DEMAR, discovery alone",
    "demar_annotation": "DEMAR, annotation alone",
    "demar_published_stop": "DEMAR, published stopping rule",
    "cnc": "CNC",
    "fra": "Rules, after FRA",
    "lr": "Logistic regression",
    "logreg": "Logistic regression",
    "nb": "Naive Bayes",
    "rf": "Random forest",
    "svm": "SVM",
    "textcnn": "TextCNN",
    "textrnn": "TextRNN",
    "bert": "BERT",
    "distilbert": "DistilBERT",
    "roberta": "RoBERTa",
    "threadsift": "Our network",
    "threadsift_weighted": "Our network, class weights",
    "threadsift_no_context": "Our network, no context",
}


def markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in [header, ["---"] * len(header), *rows])


def shown(ours: float | None, published_percent: float | None = None, digits: int = 2) -> str:
    """Our figure, with the paper's in brackets."""
    text = "–" if ours is None else f"{ours:.{digits}f}"
    # A hair more, so that the paper's 70.5 rounds up.
    return text if published_percent is None else f"{text} [{published_percent / 100 + 1e-9:.{digits}f}]"


def spoken(label: str) -> str:
    return label.replace("_", " ")
