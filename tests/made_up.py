"""Analyses written out by hand, so that a test of the digest's rules does not depend on the model's opinions."""

import re
from itertools import count

from threadsift import Analysis, InfoType, Kind, Post, Role, Sentence

# A sentence is written as «label|text», with a role, an information type or a card's line, or as «reason 0.6|text».
_MARKED = re.compile(r"«([\w .]+)\|(.*?)»", re.DOTALL)
_TYPE_OF_ROLE = {
    Role.INTENT: InfoType.EXPECTED_BEHAVIOR,
    Role.BENEFIT: InfoType.MOTIVATION,
    Role.DRAWBACK: InfoType.MOTIVATION,
    Role.TRIVIA: InfoType.SOCIAL,
}
_LINES = {
    "ask": ["intent", "expected_behavior"],
    "reason": ["benefit", "drawback", "motivation"],
    "voice": ["social"],
    "status": ["task_progress", "action_on_issue"],
    "workaround": ["workaround"],
    "buried": ["new_issue_or_request"],
    "offer": ["contribution"],
}
_ids = count(1000)


def thread(title="Tabs", body="", *comments, kind=Kind.FEATURE, score=0.97, told="none", **fields):
    """A comment is its text, or a dict of its fields. `told` is the outcome that the model reads in the text."""
    posts = [{"body": body}, *({"body": c} if isinstance(c, str) else c for c in comments)]
    sentences = [Sentence(part="title", start=0, end=len(title), text=title)] if title else []
    texts = []
    for part, post in enumerate(posts):
        for match in _MARKED.finditer(post["body"]):
            start = len(_MARKED.sub(r"\2", post["body"][: match.start()]))
            sentences.append(_sentence(part, start, match[1], match[2]))
        texts.append(_MARKED.sub(r"\2", post["body"]))
    return Analysis(
        **{"id": str(next(_ids)), "outcome_scores": {told: 1.0}} | fields,
        title=title,
        body=texts[0],
        comments=tuple(Post(**post | {"body": text}) for post, text in zip(posts[1:], texts[1:], strict=True)),
        kind=kind,
        scores={kind: score} if kind else {},
        sentences=tuple(sentences),
        model="made-up",
    )


def _sentence(part, start, marking, text):
    label, _, score = marking.partition(" ")
    line = next((line for line, labels in _LINES.items() if label in [line, *labels]), None)
    if label == "social" and text != "+1":
        line = None
    card = dict.fromkeys(_LINES, 0.0) | ({line: float(score or 0.99)} if line else {})
    if label in _LINES:
        label = _LINES[label][-1 if part else 0]
    role = Role(label) if label in set(Role) else None
    info_type = _TYPE_OF_ROLE.get(role, InfoType.SOLUTION_DISCUSSION) if role else InfoType(label)
    scores = {"card": card, "info_type": {info_type: 0.9, "": 0.1}} | ({"role": {role: 0.9, "": 0.1}} if role else {})
    return Sentence(
        part=part, start=start, end=start + len(text), text=text, role=role, info_type=info_type, scores=scores
    )
