"""Analyses written out by hand, so that a test of the digest's rules does not depend on the model's opinions."""

import re
from itertools import count

from threadsift import Analysis, InfoType, Kind, Post, Role, Sentence

# A sentence is written as «label|text».
_MARKED = re.compile(r"«(\w+)\|(.*?)»", re.DOTALL)
_TYPE_OF_ROLE = {
    Role.INTENT: InfoType.EXPECTED_BEHAVIOR,
    Role.BENEFIT: InfoType.MOTIVATION,
    Role.DRAWBACK: InfoType.MOTIVATION,
    Role.TRIVIA: InfoType.SOCIAL,
}
_ids = count(1000)


def thread(title="Tabs", body="", *comments, kind=Kind.FEATURE, score=0.97, **fields):
    """A comment is its text, or a dict of its fields."""
    posts = [{"body": body}, *({"body": c} if isinstance(c, str) else c for c in comments)]
    sentences = [Sentence(part="title", start=0, end=len(title), text=title)] if title else []
    texts = []
    for part, post in enumerate(posts):
        for match in _MARKED.finditer(post["body"]):
            start = len(_MARKED.sub(r"\2", post["body"][: match.start()]))
            sentences.append(_sentence(part, start, match[1], match[2]))
        texts.append(_MARKED.sub(r"\2", post["body"]))
    return Analysis(
        **{"id": str(next(_ids))} | fields,
        title=title,
        body=texts[0],
        comments=tuple(Post(**post | {"body": text}) for post, text in zip(posts[1:], texts[1:], strict=True)),
        kind=kind,
        scores={kind: score} if kind else {},
        sentences=tuple(sentences),
        model="made-up",
    )


def _sentence(part, start, label, text):
    role = Role(label) if label in set(Role) else None
    info_type = _TYPE_OF_ROLE.get(role, InfoType.SOLUTION_DISCUSSION) if role else InfoType(label)
    scores = {"info_type": {info_type: 0.9, "": 0.1}} | ({"role": {role: 0.9, "": 0.1}} if role else {})
    return Sentence(
        part=part, start=start, end=start + len(text), text=text, role=role, info_type=info_type, scores=scores
    )
