"""Made-up threads whose labels a tiny network can learn."""

THINGS = ["export", "search", "sync", "login", "editor", "sidebar", "printer", "calendar", "toolbar", "backup"]
FORMS = {
    "feature": [
        ("Add a better {}", "intent", "expected_behavior"),
        ("It would be nice to have a better {}.", "intent", "expected_behavior"),
        ("This would save our whole team hours.", "benefit", "motivation"),
    ],
    "bug": [
        ("Crash when the {} opens", "current_behavior", "observed_bug_behavior"),
        ("The {} crashes every single time today.", "current_behavior", "observed_bug_behavior"),
        ("Thanks for looking at this, everyone.", "trivia", "social"),
    ],
}


def labelled_record(number, project="made-up/notes"):
    kind = list(FORMS)[number % 2]
    title, *body = (text.format(THINGS[number // 2 % 10]) for text, _, _ in FORMS[kind])
    spans = [("title", 0, len(title)), (0, 0, len(body[0])), (0, len(body[0]) + 1, len(" ".join(body)))]
    sentences = [
        {"part": part, "start": start, "end": end, "role": role, "info_type": info_type}
        for (part, start, end), (_, role, info_type) in zip(spans, FORMS[kind], strict=True)
    ]
    return {
        "id": f"{project}#{number}",
        "project": project,
        "title": title,
        "body": " ".join(body),
        "kind": kind,
        "sentences": sentences,
    }
