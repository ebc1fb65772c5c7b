import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from threadsift import Kind, ThreadsiftError
from threadsift.bot.alerts import quiet
from threadsift.bot.settings import Settings, read_settings


def model(kinds=tuple(Kind), **thresholds):
    return SimpleNamespace(labels={"kind": kinds}, thresholds=thresholds)


MODEL = model(confident_request=0.9)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("coment = true", "coment is not a setting. Did you mean comment?"),
        ("[labels]\nfeatur = 'x'", "labels.featur is not a setting. Did you mean labels.feature?"),
        ("[labels]\ncomment = true", "Move comment above the first [table]."),
        ("min_demand = 3", "Did you mean alerts.min_demand?"),
        ("[alerts]\nurl = 'slack://secret'", "alerts.url is not a setting. The settings are: alerts.min_demand."),
        ("[lables]\nfeature = 'x'", "lables is not a setting"),
        ("labels = 'x'", "labels must be a table"),
        ("comment = 'false'", "comment must be true or false"),
        ("[thresholds]\nfeature = 90", "thresholds.feature must be a number from 0.25 to 1"),
        ("[thresholds]\nfeature = nan", "thresholds.feature must be a number"),
        ("[thresholds]\nother = 0.9", "Set labels.other."),
        ("[alerts]\nmin_demand = true", "alerts.min_demand must be a whole number"),
        ("[labels]\nfeature = 'Bug'", 'labels.feature and labels.bug both have "bug"'),
        ("[labels]\nfeature = ''", "labels.feature must be a name"),
        ("[labels]\nfeature = []", "labels.feature must be a name"),
        ("repositories = ['a/b', 'notes']", "entry 2 of repositories is not in the form owner/repo"),
        ("comment = yes", "is not valid TOML: Invalid value (at line 1, column 11)"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    (path := tmp_path / "bot.toml").write_text(text)
    with pytest.raises(ThreadsiftError, match=rf"bot\.toml: .*{re.escape(message)}") as error:
        read_settings(path, MODEL)
    assert "secret" not in str(error.value)


def test_a_file_as_windows_saves_it(tmp_path):
    text = 'repositories = ["https://github.com/Acme/Notes.git", "acme/notes"]\r\n'
    (path := tmp_path / "bot.toml").write_bytes(text.encode("utf-8-sig"))
    assert read_settings(path, MODEL) == Settings(repositories=("acme/notes",), thresholds={Kind.FEATURE: 0.9})
    path.write_bytes(text.encode("utf-16"))
    with pytest.raises(ThreadsiftError, match="not in UTF-8"):
        read_settings(path, MODEL)


@pytest.mark.parametrize("unsure", [model(), model(confident_request=1.0)])
def test_a_model_with_no_usable_threshold_needs_one(tmp_path, unsure):
    with pytest.raises(ThreadsiftError, match=r"thresholds\.feature"):
        read_settings(None, unsure)
    (path := tmp_path / "bot.toml").write_text("thresholds.feature = 0.8")
    assert read_settings(path, unsure).thresholds == {Kind.FEATURE: 0.8}


@pytest.mark.parametrize(("kinds", "lacking"), [([], "feature"), (["feature", "other"], "bug")])
def test_a_model_must_know_the_kinds_that_it_is_to_label(tmp_path, kinds, lacking):
    (path := tmp_path / "bot.toml").write_text("thresholds.bug = 0.8")
    with pytest.raises(ThreadsiftError, match=f"has not learned the kind {lacking}"):
        read_settings(path, model(kinds, confident_request=1.0))


def test_the_documented_settings_are_valid(tmp_path):
    examples = re.findall(r"```toml\n(.*?)```", (Path(__file__).parents[2] / "docs" / "bot.md").read_text(), re.DOTALL)
    assert examples
    for example in examples:
        (path := tmp_path / "bot.toml").write_text(example)
        assert read_settings(path, MODEL).repositories == ("acme/notes",)


@given(st.lists(st.sampled_from([*"@<>!#&;[]():/*a1 \n\x1b", "here", "www.", "://"])).map("".join))
def test_no_text_is_a_mention_or_a_link_in_an_alert(text):
    assert not re.search(r"@(?!\u200b)|[<>\n\x1b]|\]\(|://|\bwww\.|&#?\w+;", quiet(text))
