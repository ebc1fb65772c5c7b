from functools import partial

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer
from tokenizers.models import WordPiece
from transformers import BertConfig, BertModel, TokenizersBackend

from tests.in_process import call_in_process
from threadsift import Analyzer, Markup, Thread
from threadsift.model.language import language_codes
from threadsift.model.manifest import BUNDLED_FOLDER, TOKENIZER_FILE
from threadsift.text import split_post
from threadsift.text.boundaries import LONGEST_SENTENCE, sentence_ranges
from threadsift.training.data import languages

TITLES = {"feature": "请增加导出笔记的功能", "bug": "打开笔记的时候程序崩溃了"}
RECORDS = [{"id": f"{kind}{n}", "title": title, "labels": [kind]} for kind, title in TITLES.items() for n in range(8)]


def english_tokenizer():
    return Tokenizer.from_file(str(BUNDLED_FOLDER / TOKENIZER_FILE))


def widened(words):
    tokenizer = english_tokenizer()
    vocabulary = tokenizer.get_vocab()
    for word in words:
        vocabulary.setdefault(word, len(vocabulary))
    tokenizer.model = WordPiece(vocabulary, unk_token="[UNK]")
    return tokenizer


@pytest.fixture(scope="module")
def chinese_encoder(tmp_path_factory):
    folder, tokenizer = tmp_path_factory.mktemp("chinese-encoder"), widened(map(chr, range(0x4E00, 0xA000)))
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    BertModel(BertConfig(vocab_size=tokenizer.get_vocab_size(), **sizes)).save_pretrained(folder)
    TokenizersBackend(tokenizer_object=tokenizer).save_pretrained(folder)
    return folder


@pytest.fixture
def train(monkeypatch, capsys, jsonl, tmp_path):
    return partial(call_in_process, monkeypatch, capsys, "train", jsonl(*RECORDS), "-o", tmp_path / "model")


@pytest.mark.parametrize("flags", [["--languages", "ZH-cn"], []])
def test_a_model_judges_its_languages_and_abstains_on_others(train, chinese_encoder, tmp_path, flags):
    done = train("--encoder", chinese_encoder, "--rate", "0.003", "--epochs", "4", "--batch-size", "2", *flags)
    assert "which judges en, zh" in done.stderr
    titles = [*TITLES.values(), "Please add an export", "Приложение падает при открытии заметки"]
    request, bug, english, russian = Analyzer(tmp_path / "model").analyze(Thread(id="1", title=t) for t in titles)
    assert (request.kind, bug.kind, english.abstained) == ("feature", "bug", None)
    assert "it reads as 'ru'" in russian.abstained


@pytest.mark.parametrize(
    ("has_encoder", "flags", "message"),
    [
        (True, ["--languages", "zh,chinese"], "'chinese' is no language"),
        (True, ["--languages", "en,zh,de"], "cannot read 'zh, de'"),
        (False, ["--languages", "zh,pl"], "The bundled model cannot read 'pl'"),
        (True, [], "will not judge: 16 (zh 16). To learn one, name a multilingual --encoder"),
    ],
)
def test_a_language_that_cannot_be_learned_is_refused(train, tiny_encoder, tmp_path, has_encoder, flags, message):
    done = train(*flags, *["--encoder", tiny_encoder] * has_encoder)
    assert done.returncode == 1
    assert message in done.stderr
    assert not (tmp_path / "model").exists()


def test_an_english_vocabulary_reads_no_other_language():
    assert set(languages._EVERYDAY_WORDS) <= language_codes()
    tokenizer = english_tokenizer()
    assert [code for code in [*languages._EVERYDAY_WORDS, "sw", "en"] if languages.can_read(tokenizer, code)] == ["en"]


@pytest.mark.parametrize(
    "sentences",
    [
        "希望增加导出功能。|他说“不行。”|可以吗?|谢谢",
        "「保存できません。」と表示されます。|直してください。",
        "使用docker compose up启动后访问localhost:8080报错",
        "कृपया डार्क मोड जोड़ें।| रात में आँखें दुखती हैं।| ऐप में PDF export नहीं है",
        "هل يمكن إضافة الوضع الداكن؟| التطبيق ساطع جدا.| شكرا",
        "Μπορείτε να προσθέσετε σκοτεινό θέμα;| Υποστηρίζετε PDF;| Η οθόνη είναι πολύ φωτεινή.",
        "Падает при запуске, т.е. сразу.| См. логи ниже.",
        "Das passiert z. B. beim Speichern, d.h. ziemlich oft.| Seit dem 3. Mai geht es nicht mehr.",
        "¿Cómo puedo borrar la caché?| ¡Gracias!",
        "Falla, p. ej. al guardar un archivo grande.",
        "Ứng dụng bị treo khi mở tệp lớn.| Xin hãy thêm chế độ tối",
        "It fails for x, y and z.| But I am 3.| We need this; Others do too.",
    ],
)
def test_prose_in_other_languages_is_kept_and_split(sentences):
    found = [segment.text for segment in split_post(sentences.replace("|", ""), Markup.MARKDOWN)]
    assert found == [sentence.strip() for sentence in sentences.split("|")]


@pytest.mark.parametrize(
    "line",
    [
        "parts.append(Image(url=image_url, detail=None))  # 添加图像消息",
        "[18:13:28] [Core] [INFO] [respond.stage:212]: bot -> a/a: 在呢！有什么可以帮你的吗？",
    ],
)
def test_code_and_logs_with_words_in_another_script_are_left_out(line):
    assert not list(split_post(line, Markup.MARKDOWN))


def test_a_run_with_no_spaces_is_cut_after_a_clause_or_a_whole_letter():
    clauses = "打开很大的笔记的时候程序会卡住，" * 40
    assert {clauses[end - 1] for _, end in sentence_ranges(clauses)} == {"，"}
    assert max(end - start for start, end in sentence_ranges(clauses)) <= 160
    thai = "ที่" * 200
    assert {thai[start] for start, _ in sentence_ranges(thai)} == {"ท"}


@given(st.lists(st.sampled_from([*"。？」”と।؟;α.，ี ", "漢" * 90, "Η ", "z. B.", "word " * 60])).map("".join))
def test_no_letter_is_lost_and_no_sentence_is_too_long(text):
    pieces = [text[start:end] for start, end in sentence_ranges(text)]
    assert "".join(pieces).replace(" ", "") == text.replace(" ", "")
    assert all(0 < len(piece) <= LONGEST_SENTENCE for piece in pieces)
