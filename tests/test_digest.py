from dataclasses import replace

from threadsift import Analysis, InfoType, Kind, Role, Sentence
from threadsift.digest import make_digest, summarize


def analysis(*rows, id="1", title="Tabs", kind=Kind.FEATURE, **fields):
    """Each row is a sentence's text, its role, and that role's score."""
    sentences = tuple(
        Sentence(
            part=0,
            start=100 * place,
            end=100 * place + len(text),
            text=text,
            role=role,
            info_type=InfoType.EXPECTED_BEHAVIOR if role == Role.INTENT else InfoType.MOTIVATION,
            scores={"role": {role: score}},
        )
        for place, (text, role, score) in enumerate(rows)
    )
    return Analysis(id=id, title=title, kind=kind, sentences=sentences, model="m", **fields)


def test_the_two_surest_asks_stand_in_written_order():
    request = summarize(
        analysis(
            ("Please put tabs above the editor.", Role.INTENT, 0.8),
            ("Maybe they could have some colour.", Role.INTENT, 0.7),
            ("I want to reorder them by dragging.", Role.INTENT, 0.9),
        )
    )
    assert request.asks == ["Please put tabs above the editor.", "I want to reorder them by dragging."]


def test_benefits_and_drawbacks_come_first_and_other_motives_only_fill_in():
    today = ("Each note opens in its own window.", Role.CURRENT_BEHAVIOR, 0.9)
    background = ("Our team writes long research reports.", Role.EXPLANATION, 0.9)
    drawback = ("Switching between them is slow and tiring.", Role.DRAWBACK, 0.6)
    benefit = ("Tabs would save us an hour.", Role.BENEFIT, 0.6)
    assert summarize(analysis(today, background, drawback, benefit)).reasons == [drawback[0], benefit[0]]
    assert summarize(analysis(today, background, benefit)).reasons == [benefit[0], today[0]]


def test_a_corrected_role_stands():
    given = analysis(("Tabs would save us an hour.", Role.INTENT, 0.9))
    corrected = replace(given, sentences=(replace(given.sentences[0], role=Role.BENEFIT),))
    assert (summarize(corrected).asks, summarize(corrected).reasons) == ([], ["Tabs would save us an hour."])


def test_fragments_and_repeats_of_the_title_are_left_out():
    rows = [
        ("Add tabs to the editor.", Role.INTENT, 0.9),
        ("See https://example.com/a/b/c", Role.BENEFIT, 0.9),
        ("Two issues with this:", Role.DRAWBACK, 0.9),
    ]
    request = summarize(analysis(*rows, title="[Feature] Add tabs to the editor"))
    assert (request.asks, request.reasons) == ([], [])


def test_a_projects_own_template_text_is_never_an_ask():
    template = ("Requests about the app should be opened in the app's repository.", Role.INTENT, 0.99)
    own = ("Please put tabs above the editor.", Role.INTENT, 0.7)
    others = [analysis(template, title=title, kind=Kind.BUG) for title in ["It hangs", "It crashes"]]
    digest = make_digest([analysis(template, own), analysis(template, id="2", title="."), *others], unsure_below=0)
    assert [request.asks for request in digest.requests] == [[own[0]]]
    assert (digest.thread_count, digest.abstained) == (4, {"only template text": ["2"]})


def test_people_who_ask_in_the_same_words_keep_their_ask():
    ask = ("Please put tabs above the editor.", Role.INTENT, 0.9)
    digest = make_digest([analysis(ask, title=title) for title in ["Tabs", "Layout", "Idea"]], unsure_below=0)
    assert [request.asks for request in digest.requests] == [[ask[0]]] * 3


def test_open_sure_and_supported_requests_come_first():
    digest = make_digest(
        [
            analysis(id="closed", state="closed", reactions=99),
            analysis(id="unsure", scores={"feature": 0.5}, reactions=50),
            analysis(id="plain"),
            analysis(id="supported", reactions=2),
            analysis(id="bug", kind=Kind.BUG),
            analysis(id="foreign", kind=None, abstained="unknown language: it reads as 'de'"),
        ],
        unsure_below=0.7,
    )
    assert [request.id for request in digest.requests] == ["supported", "plain", "unsure", "closed"]
    assert (digest.thread_count, digest.abstained) == (6, {"unknown language": ["foreign"]})
