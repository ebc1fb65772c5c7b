import json
import shutil
from dataclasses import replace
from itertools import count, islice

import pytest

from threadsift import Analyzer, InfoType, Kind, Post, Role, Thread, ThreadsiftError, read
from threadsift.model.manifest import BUNDLED_FOLDER

REQUEST = "It would be great if notes could be exported as PDF."


@pytest.fixture
def judge(analyzer):
    return lambda **fields: next(analyzer.analyze([Thread(id="1", **fields)]))


def test_reference_predictions(analyzer, demo):
    analyses = {analysis.id: analysis for analysis in analyzer.analyze(read(demo))}
    assert {number: analysis.kind for number, analysis in analyses.items()} == {
        **dict.fromkeys(["47", "45", "44", "41", "38", "30"], Kind.FEATURE),
        **dict.fromkeys(["37", "33", "26"], Kind.BUG),
        "35": Kind.QUESTION,
        "28": Kind.OTHER,
    }
    labels = {" ".join(s.text.split()[:3]): (s.role, s.info_type) for s in analyses["41"].sentences}
    assert labels["Every tunnel drops"] == (Role.DRAWBACK, InfoType.MOTIVATION)
    assert labels["It would be"] == (Role.INTENT, InfoType.EXPECTED_BEHAVIOR)
    assert labels["That would also"] == (Role.BENEFIT, InfoType.MOTIVATION)
    assert labels["Thanks for the"] == (Role.TRIVIA, InfoType.SOCIAL)
    assert labels["As a workaround,"] == (None, InfoType.WORKAROUND)
    assert labels["I can work"] == (None, InfoType.CONTRIBUTION)


def test_a_title_prefix_counts(judge):
    feature, bug = (judge(title=f"[{tag}] Sidebar width").scores["feature"] for tag in ["Feature", "Bug"])
    assert feature > 0.5 > bug


def test_results_do_not_depend_on_other_threads(analyzer, demo):
    threads = list(read(demo))
    assert list(analyzer.analyze(threads * 30)) == [next(analyzer.analyze([thread])) for thread in threads] * 30


def test_comments_change_neither_kind_nor_roles(judge):
    alone = judge(title="PDF", body=REQUEST)
    discussed = judge(title="PDF", body=REQUEST, comments=(Post(body="It crashes on start. This is a bug."),) * 5)
    assert discussed.scores == alone.scores
    assert [s.scores["role"] for s in discussed.sentences if s.role] == [s.scores["role"] for s in alone.sentences]


def test_bots_comments_keep_their_place_but_get_no_sentences(judge):
    comments = (Post(body="Thanks for your report!", author="github-actions"), Post(body="I need this too."))
    assert [sentence.part for sentence in judge(body=REQUEST, comments=comments).sentences] == [0, 2]


@pytest.mark.parametrize("fence", ["", "```\n"])
def test_a_request_after_a_two_megabyte_log_is_found(judge, fence):
    log = "2025-01-02 10:00:01,123 WARN [pool-1] org.x.Pool: connection 17 was not returned in time\n" * 23_000
    analysis = judge(body=fence + log + fence + REQUEST)
    assert analysis.is_requirement
    assert [(sentence.text, sentence.role) for sentence in analysis.sentences] == [(REQUEST, Role.INTENT)]


def test_a_huge_thread_keeps_each_label_on_its_sentence(judge):
    comments = (Post(body="Thanks a lot!"), Post(body="Closing this as a duplicate."), Post(body="+1")) * 1500
    found = [sentence.info_type for sentence in judge(title="PDF export", comments=comments).sentences[1:]]
    assert found == [InfoType.SOCIAL, InfoType.ACTION_ON_ISSUE, InfoType.SOCIAL] * 1500


def test_nothing_is_cut_off_a_long_post(judge):
    background = " ".join(f"Our team number {number} keeps its meeting notes in this app." for number in range(80))
    sentences = judge(body=f"{background} {REQUEST}").sentences
    assert len(sentences) == 81
    assert sentences[-1].role == Role.INTENT


@pytest.mark.parametrize(
    ("fields", "language"),
    [
        ({"title": "Mode sombre", "body": "Je voudrais pouvoir changer les couleurs de l'application."}, "fr"),
        ({"title": "[Feature] 支持 Ollama embedding 模型"}, "zh"),
        ({"title": "Добавить тёмную тему"}, "ru"),
        ({"title": "Dunkelmodus hinzufügen"}, "de"),
    ],
)
def test_it_judges_its_other_languages(judge, fields, language):
    analysis = judge(**fields)
    assert (analysis.language, analysis.kind) == (language, Kind.FEATURE)


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"title": "Tryb ciemny", "body": "Chciałbym móc zmieniać kolory aplikacji."}, "'pl'"),
        ({"title": "[Feature] Ollama embedding 모델을 지원해 주세요"}, "'ko'"),
        ({"title": "Προσθήκη σκοτεινού θέματος"}, "'el'"),
        ({"title": "Karanlık mod eklensin lütfen"}, "'tr'"),
        ({}, "no text"),
        ({"title": "...", "body": "```\nx = 1\n```"}, "no text"),
        ({"title": "Big", "comments": (Post(body="é" * 5_300_000),)}, "10 MB"),
        ({"title": "Long", "body": "I want it. " * 50_001}, "50,000 sentences"),
    ],
)
def test_it_abstains_with_the_reason(judge, fields, reason):
    analysis = judge(**fields)
    assert reason in analysis.abstained
    assert (analysis.kind, analysis.is_requirement, analysis.sentences) == (None, None, ())


@pytest.mark.parametrize(
    "fields",
    [
        *({"title": title} for title in ["Dark mode", "Segfault", "Gradle plugin config", "Fix comment div refresh"]),
        {"title": "Résumé upload"},
        {"title": "Support Türkçe locale"},
        {"title": "Crash when typing こんにちは"},
        {"title": "NPE in FooBarImpl.doQux()", "body": "getFoo_bar() vs os.path.relpath: kwargs, argv, ptr_t, xmlns"},
        {"title": "PDF", "body": REQUEST, "comments": (Post(body="Das brauche ich auch, und zwar bald. " * 20),)},
    ],
)
def test_it_does_not_abstain_on_english(judge, fields):
    assert judge(**fields).abstained is None


POLISH = ["Proszę dodać tryb ciemny.", "Aplikacja się zawiesza po otwarciu zdjęcia.", "Nie mogę zmienić hasła."] * 20
SPANISH = ["Añadan un modo oscuro.", "La aplicación se cierra al abrir una foto.", "No puedo cambiar la clave."] * 20
ENGLISH = ["Please add a dark mode.", "It crashes when I open a photo.", "How can I change the password?"] * 20


@pytest.mark.parametrize(
    ("around", "title", "language"),
    [
        (POLISH, "Super apka", None),
        (POLISH, "Export a whole notebook", "en"),
        (SPANISH, "Error al exportar", "es"),
        (SPANISH, "Export a whole notebook", "en"),
        (ENGLISH, "Oyun çok iyi", None),
        (ENGLISH, "Pokémon sprites", "en"),
    ],
)
def test_a_short_title_leans_to_the_threads_around_it_unless_it_is_plain(analyzer, around, title, language):
    threads = [Thread(id=str(number), title=text) for number, text in enumerate([title, *around])]
    assert next(analyzer.analyze(threads)).language == language


def test_given_labels_are_predicted_afresh(analyzer, judge):
    analysis = judge(body=REQUEST)
    corrected = replace(analysis, kind=Kind.BUG, sentences=())
    assert list(analyzer.analyze([corrected])) == [analysis]
    assert list(analyzer.analyze([corrected], keep_analyzed=True)) == [corrected]


def test_an_endless_source_streams(analyzer):
    endless = (Thread(id=str(number), title=REQUEST) for number in count())
    assert [analysis.id for analysis in islice(analyzer.analyze(endless), 3)] == ["0", "1", "2"]


def test_a_bad_model_folder_is_refused(tmp_path):
    with pytest.raises(ThreadsiftError, match="not a model folder"):
        Analyzer(tmp_path)
    shutil.copytree(BUNDLED_FOLDER, tmp_path, dirs_exist_ok=True)
    (tmp_path / "encoder.onnx").write_bytes(b"cut")
    with pytest.raises(ThreadsiftError, match="damaged"):
        Analyzer(tmp_path)
    (tmp_path / "manifest.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(ThreadsiftError, match="Upgrade threadsift"):
        Analyzer(tmp_path)
