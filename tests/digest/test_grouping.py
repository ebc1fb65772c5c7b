"""Same request, topics and themes."""

import random

import numpy as np
import pytest

from tests.made_up import thread
from threadsift import Kind
from threadsift.digest import Address, Decisions, make_digest
from threadsift.digest.grouping import space
from threadsift.digest.grouping.names import naming_words, theme_names
from threadsift.digest.similarity import vectors
from threadsift.digest.similarity.documents import Document
from threadsift.digest.similarity.pairs import Wordings
from threadsift.digest.similarity.weights import bundled_weights
from threadsift.model.meaning import meanings_of


def digest_of(*threads, **options):
    return make_digest([thread(one) if isinstance(one, str) else one for one in threads], jobs=1, **options)


def titles(*threads, **options):
    return sorted(
        sorted(member.title for member in request.members) for request in digest_of(*threads, **options).listed
    )


def ids(*threads, **options):
    return sorted([m.entry.thread.id for m in request.members] for request in digest_of(*threads, **options).listed)


def at(key):
    return Address("", key)


@pytest.mark.parametrize(
    "pair",
    [
        ("Add a dark mode", "[Feature] Dark mode, please"),
        ("Support for streaming output", "Stream the output?"),
        ("Export notes as PDF", "PDF export for notes"),
    ],
)
def test_other_wordings_of_one_request_are_joined(pair):
    (request,) = digest_of(*pair).listed
    assert 0.5 < request.members[1].similarity <= 1


@pytest.mark.parametrize("body", ["", "«benefit|Our whole research team relies on it every single day.»"])
@pytest.mark.parametrize(
    "pair",
    [
        ("Support Notion as a data source", "Support Slack as a data source"),
        ("support notion as a data source", "support slack as a data source"),
        ("Sort notes by date", "Allow sorting of notes by title"),
        ("Search the notes", "Search the notes by date and author"),
        ("iOS: home screen widget for notes", "Android: home screen widget for notes"),
        ("Add the toolbar button for sharing", "Remove the toolbar button for sharing"),
        ("Convert csv to json files", "Convert json to csv files"),
        ("Client library for Python 3.12", "Client library for Python 3.13"),
        ("Syntax highlighting for C++", "Syntax highlighting for C#"),
    ],
)
def test_siblings_share_a_topic_and_are_not_joined(pair, body):
    first, second = digest_of(*(thread(title, body) for title in pair)).listed
    assert first.topic == second.topic is not None


@pytest.mark.parametrize(
    "bodies",
    [
        [f"«intent|Please add a {name} translation of the app.»" for name in ["Danish", "Thai", "Greek"]],
        [f"«intent|Please add a {name} translation of the app.»" for name in ["Danish", "Thai"]],
        [f"### Brand\n\n«explanation|{name}»\n\n«intent|Please add its icon.»" for name in ["Quillo", "Harbin", "Vey"]],
        [f"«intent|Please support this site.»\n\n```\nhttps://{name}.example\n```" for name in ["oak", "elm", "yew"]],
    ],
)
def test_one_title_over_different_asks_joins_nothing(bodies):
    assert len(titles(*(thread("Add a new one", body) for body in bodies))) == len(bodies)


def test_forms_that_differ_only_in_a_name_stay_apart_in_a_large_tracker():
    wish = "«intent|Please add an icon for this brand, I need it for my site.»"
    forms = [thread(f"Icon for {name}", wish) for name in ["Quillo", "Harbin", "Vey"]]
    twins = [thread(title, "«intent|Let me restore a note that I deleted.»") for title in ["Trash can", "A trash can"]]
    assert [own for own in titles(*forms, *twins, *crowd(200)) if own[1:] and "board" not in own[0]] == [
        ["A trash can", "Trash can"]
    ]


def test_one_wish_in_three_languages_is_one_topic_and_themes_are_named_in_the_main_one():
    wishes = {
        "en": "Send alerts to my phone",
        "es": "Enviar alertas a mi teléfono",
        "ja": "アラートをスマホに送ってほしい",
    }
    other = thread("Rechnungen auf Deutsch", language="de")
    digest = digest_of(*product(), other, *(thread(title, language=code) for code, title in wishes.items()))
    found = {member.title: request for request in digest.listed for member in request.members}
    assert len({found[title].topic or found[title] for title in wishes.values()}) == 1
    assert (found[wishes["ja"]].theme, found[other.title].theme) == ("Alerts", "Invoices")


@pytest.mark.parametrize(
    ("code", "empty", "telling"),
    [("de", "der eine ist auch", "Rechnung Wecker"), ("es", "el que por también", "factura alarma")],
)
def test_grammar_words_of_other_languages_cannot_name_a_theme(code, empty, telling):
    def weights(text):
        return bundled_weights().uncommon(vectors.encoder(1)(words := text.lower().split(), [code] * len(words)))

    assert weights(empty).max() < 0.5 < weights(telling).min()


def test_texts_in_another_language_lose_what_they_share_for_that_alone():
    texts = {
        "en": ["Export to a spreadsheet", "A darker background", "Log in with a fingerprint", "Pay by bank transfer"],
        "es": [
            "Exportar a una hoja de cálculo",
            "Un fondo más oscuro",
            "Entrar con la huella",
            "Pagar por transferencia",
        ],
    }
    english, spanish = (vectors.encoder(1)(own, [code] * 4) for code, own in texts.items())
    as_encoded = meanings_of(texts["es"], 1, ["es"] * 4)
    assert (spanish @ spanish.T).mean() < (as_encoded @ as_encoded.T).mean() - 0.03
    assert (english @ spanish.T).argmax(axis=1).tolist() == [0, 1, 2, 3]


def test_an_apps_own_name_does_not_make_its_reviews_alike():
    wishes = ["Quillotron should sync, please fix Quillotron.", "Quillotron should print, please fix Quillotron."]
    named, unnamed = (
        digest_of(*(thread("", f"«intent|{wish}»", project=project) for wish in wishes)).listed[0]
        for project in ["com.quillotron.android", "other"]
    )
    assert unnamed.related[0].similarity > max((near.similarity for near in named.related), default=0) + 0.1


def test_a_text_that_names_nothing_is_no_copy():
    assert len(titles("Feature request", "Feature request")) == 2


def test_many_copies_in_several_wordings_make_one_request():
    assert len(titles(*["Add dark mode", "Dark mode please", "A dark mode"] * 200)) == 1


def test_two_siblings_do_not_meet_through_a_request_that_covers_both():
    siblings = "Import vault notes from Notion", "Import vault notes from Evernote"
    both = thread("Import vault notes", "«intent|Import vault notes from Notion or from Evernote.»")
    assert not any(set(siblings) <= set(own) for own in titles(both, *siblings))


@pytest.mark.parametrize(
    ("comment", "state", "is_joined"),
    [
        ("Closing as a duplicate of #7.", "closed", True),
        ("Dupe of https://example.com/issues/7", None, True),
        ("Duplicate of #7.", "open", False),
        ("This is not a duplicate of #7.", "closed", False),
        ("Duplicate of #7?", "closed", False),
        ("Duplicate of other/repo#7.", "closed", False),
    ],
)
def test_a_thread_closed_as_a_duplicate_joins_its_original(comment, state, is_joined):
    copy = thread("Several notes at once", "", f"«action_on_issue|{comment}»", state=state)
    found = digest_of(copy, thread("Tabs", id="7", url="https://example.com/issues/7")).listed
    assert (len(found) == 1) == is_joined
    if is_joined:
        original, duplicate = found[0].members
        assert (original.title, duplicate.called_duplicate.text) == ("Tabs", comment)


def test_a_stated_duplicate_brings_its_votes_whatever_its_kind_and_never_leads():
    given = [
        thread("It loses my place", id="3", kind=Kind.BUG, duplicate_of="2", reactions=30, author="cy"),
        thread("Several notes at once", id="2", duplicate_of="1", reactions=20, author="bo"),
        thread("Tabs", id="1", reactions=1, author="ana"),
    ]
    (request,) = digest_of(*given).listed
    assert (request.title, request.demand.people, request.demand.reactions) == ("Tabs", 3, 51)
    assert ids(*given, decisions=Decisions(apart=((at("1"), at("3")), (at("2"), at("3"))))) == [["1", "2"]]


@pytest.mark.parametrize("originals", [("9", "9"), ("2", "1")])
def test_duplicates_of_an_absent_thread_or_of_each_other_are_one(originals):
    first, second = originals
    assert len(ids(thread("Tabs", id="1", duplicate_of=first), thread("Split view", id="2", duplicate_of=second))) == 1


def test_marks_beat_the_text_and_apart_holds_by_way_of_no_third():
    given = [*(thread("Dark mode", id=key) for key in "123"), thread("Tabs", id="4")]
    found = ids(
        *given, decisions=Decisions(same=((at("4"), at("2")), (at("1"), at("99"))), apart=((at("1"), at("4")),))
    )
    assert sorted(map(sorted, found)) == [["1", "3"], ["2", "4"]]


def test_a_pair_that_is_set_apart_is_not_offered_again():
    given = [thread("Dark mode", id="1"), thread("Add a dark mode", id="2")]
    assert digest_of(*given, decisions=Decisions(apart=((at("1"), at("2")),))).likely == ()


def test_named_projects_stay_apart_and_a_source_with_no_name_joins_the_one_that_it_is_near():
    given = [
        thread("Dark mode", id="1", project="a/app"),
        thread("Dark mode", id="2", project="a/site"),
        thread("Export to PDF", id="3", project="a/site"),
        thread("Export to PDF", id="4"),
    ]
    assert ids(*given) == [["1"], ["2"], ["3", "4"]]
    assert ids(*given, one_product=True) == [["1", "2"], ["3", "4"]]


AREAS = {
    "alerts": "Alerts by SMS|Snooze alerts at night|Send alerts to Slack|Repeat alerts until seen|Alerts for a team",
    "invoices": "Invoices in euros|Download all invoices|VAT number on invoices|Pay invoices later|Split invoices",
    "charts": "Pie charts|Zoom into charts|Log scale for charts|Custom colors in charts|Annotate charts",
}


def product(**fields):
    return [
        thread(title, id=f"{area}-{number}", author=f"user{number}", reactions=2, **fields)
        for area, own in AREAS.items()
        for number, title in enumerate(own.split("|"))
    ]


JARGON = ["Zorvex", "Plimbo", "Krandle", "Wuxtel", "Dravnik", "Yolpen", "Snerfa", "Gribbet"]


def crowd(count):
    """Requests whose areas only a product's own words tell apart."""
    verbs = ["Sort", "Hide", "Print", "Share", "Rename", "Lock", "Resize", "Filter", "Copy", "Archive", "Preview"]
    things = ["rows", "labels", "owners", "dates", "totals", "links", "icons", "drafts", "limits", "logs", "maps"]
    chance = random.Random(0)
    picks = ((chance.choice(verbs), JARGON[number % 8], chance.choice(things)) for number in range(count))
    return [
        thread(f"{verb} {area} {thing} board {n}", f"«intent|{area} needs it.»", id=f"{area}-{n}")
        for n, (verb, area, thing) in enumerate(picks)
    ]


@pytest.mark.parametrize("most_at_full_width", [2000, 100])
def test_a_large_products_own_words_make_its_themes(monkeypatch, most_at_full_width):
    monkeypatch.setattr(space, "_MOST_AT_FULL_WIDTH", most_at_full_width)
    requests = digest_of(*crowd(320)).listed
    in_their_own = [request.lead.entry.thread.id.partition("-")[0] in request.theme for request in requests]
    assert np.mean(in_their_own) > 0.9


def test_themes_are_named_in_the_users_words_and_hold_bugs():
    digest = digest_of(*product(), thread("Charts flicker", kind=Kind.BUG))
    themes = {theme.name: theme for theme in digest.themes}
    for area in AREAS:
        assert all(request.lead.entry.thread.id.startswith(area) for request in themes[area.capitalize()].requests)
    assert [bug.title for bug in themes["Charts"].bugs] == ["Charts flicker"]
    assert sum(theme.share for theme in digest.themes) == pytest.approx(1)
    assert all(request.theme == topic.theme for topic in digest.topics for request in topic.requests)


def test_the_order_of_the_threads_changes_nothing():
    def places(threads):
        return {request.title: (request.topic, request.theme) for request in digest_of(*threads).listed}

    assert places(product()) == places(random.Random(0).sample(product(), 15))


def test_a_label_names_a_theme_only_if_its_threads_are_alike():
    labelled = [
        thread(
            one.title, labels=(*["area: billing"] * ("invoices" in one.id), *["nice to have"] * one.id.endswith("0"))
        )
        for one in product()
    ]
    themes = {theme.name: theme.size for theme in digest_of(*labelled).themes}
    assert themes["Billing"] == 5
    assert "Nice to have" not in themes


def test_a_person_moves_a_request_and_renames_a_theme_whose_name_has_changed():
    decisions = Decisions(
        themes={at("alerts-0"): "phones", at("alerts-1"): "GRAPHS"},
        renamed={"Plots": "Graphs", "Invoices": "Billing"},
        anchors={"Plots": tuple(at(f"charts-{number}") for number in range(5))},
    )
    themes = {r.lead.entry.thread.id: r.theme for r in digest_of(*product(), decisions=decisions).listed}
    found = [themes[key] for key in ["alerts-0", "alerts-1", "charts-0", "invoices-1"]]
    assert found == ["phones", "Graphs", "Graphs", "Billing"]


def test_two_products_share_no_name():
    digest = digest_of(*product(project="a/one"), *product(project="a/two"))
    names = [level.name for level in (*digest.themes, *digest.topics)]
    assert len(set(names)) == len(names)
    assert "Charts (a/two)" in names


def test_a_topic_counts_a_person_once_and_a_request_that_is_near_nothing_stays_alone():
    given = [thread(f"Import notes from {name}", author="ana", reactions=3) for name in ["Notion", "Evernote", "Bear"]]
    digest = digest_of(*given, "Support Apple Pay")
    (topic,) = digest.topics
    assert (topic.size, topic.demand.people, topic.demand.reactions) == (3, 1, 9)
    assert [request.title for request in digest.listed if not request.topic] == ["Support Apple Pay"]


@pytest.mark.parametrize("title", ["", "?", "🙂", "https://example.com/a", "x" * 5000, "\ud83d half"])
def test_odd_titles_break_nothing(title):
    assert len(digest_of(*(thread(title, id=str(n), reactions=n) for n in range(3)), *product()).entries) == 18


def test_a_large_set_finds_nearly_the_neighbours_that_comparing_every_pair_would():
    chance = np.random.default_rng(0)
    given = vectors.unit(
        np.float32(chance.normal(size=(700, 24)).repeat(10, axis=0) + chance.normal(size=(7000, 24)) / 2)
    )
    products = given[:200] @ given.T
    np.fill_diagonal(products, -1)
    assert (vectors.nearest(given, 3)[0][:200, 0] == products.argmax(axis=1)).mean() > 0.97


def test_a_text_has_one_meaning_whatever_stands_beside_it():
    texts = ["Undo a deleted note", "Restore notes from the trash", "Print address labels today", "word " * 100_000]
    together = meanings_of(texts)
    assert together[2] == pytest.approx(meanings_of(texts[2:3])[0], abs=1e-6)
    assert together[0] @ together[1] > 0.5 > 0.3 > together[0] @ together[2]


def test_a_theme_whose_asks_share_no_one_word_gets_two():
    titles = [
        *("Log in with a passkey", "Passkey on the desktop", "Reset my password by SMS", "Longer password rules"),
        *("Two-factor codes", "Lock with a fingerprint", "Sign out other devices", "Single sign-on with Okta"),
    ]
    wordings = Wordings([Document(text, text, text, "en") for text in titles], vectors.encoder(1), bundled_weights())
    (name,) = theme_names(np.zeros(len(titles), int), 1, {}, naming_words(wordings, ""), wordings)
    assert len(parts := name.lower().split(", ")) == 2
    assert all(sum(part in title.lower() for title in titles) == 2 for part in parts)
