"""Whether an encoder's vocabulary can read a language, and which language a thread is in. No PyTorch here."""

from collections.abc import Collection, Sequence
from statistics import fmean

from tokenizers import Tokenizer

from threadsift.core.errors import ThreadsiftError
from threadsift.core.threads import OPENING_PARTS
from threadsift.model.inputs import Unit
from threadsift.model.language import language_codes, language_of
from threadsift.model.manifest import bundled_manifest
from threadsift.training.recipes import MULTILINGUAL_ENCODER

# Everyday words that English has not borrowed. A vocabulary that was made for the language has most of them whole;
# any other spells them out in scraps, or not at all. Chinese, Japanese and Korean go by single characters.
_EVERYDAY_WORDS = {
    "am": "ነው ላይ ውስጥ ግን ወደ ነገር",
    "ar": "يمكن عندما ولكن هناك يجب جديد",
    "bg": "може когато трябва защото много това",
    "bn": "এবং কিন্তু জন্য থেকে করে নতুন",
    "ca": "també perquè aquesta només després sempre",
    "cs": "který protože může také když ještě",
    "da": "ikke meget efter skulle fordi noget",
    "de": "nicht werden können wenn sollte immer",
    "el": "είναι όταν αλλά μπορεί πρέπει αυτό",
    "es": "cuando porque también puede siempre hacer",
    "fa": "است برای اما باید دارد شود",
    "fi": "mutta myös koska kanssa jälkeen kaikki",
    "fr": "lorsque toujours aussi pourrait depuis beaucoup",
    "gu": "અને છે માટે પણ સાથે નથી",
    "he": "אבל כאשר יותר אחרי צריך יכול",
    "hi": "नहीं लेकिन करने लिए बहुत सकता",
    "hr": "nije može također nakon uvijek između",
    "hu": "hogy vagy amikor lehet minden után",
    "hy": "համար բայց հետ այս երբ պետք",
    "id": "tidak dengan karena ketika untuk harus",
    "it": "quando perché questo essere ancora sempre",
    "ja": "機 能 設 定 変 更 画 質 問 題",
    "ka": "მაგრამ არის უნდა როდესაც შემდეგ რომ",
    "km": "និង មាន ដែល នេះ បាន ក្នុង",
    "kn": "ಮತ್ತು ಆದರೆ ಒಂದು ಇದು ಅಥವಾ ನಂತರ",
    "ko": "기 능 문 제 수 가 있 이",
    "lo": "ແລະ ບໍ່ ມີ ການ ໃນ ໄດ້",
    "ml": "ഒരു എന്നാൽ ഇത് എന്ന നിന്ന് ശേഷം",
    "mr": "आहे आणि नाही होते किंवा नंतर",
    "my": "သည် ကို များ နှင့် တွင် သို့",
    "nl": "niet wanneer omdat kunnen worden altijd",
    "no": "ikke etter skulle fordi også være",
    "pa": "ਅਤੇ ਨਹੀਂ ਨਾਲ ਲਈ ਵਿੱਚ ਨੂੰ",
    "pl": "może tylko ponieważ kiedy także który",
    "pt": "quando porque também sempre fazer depois",
    "ro": "pentru poate când după trebuie foarte",
    "ru": "когда можно если только после чтобы",
    "si": "සහ නමුත් සඳහා කරන මෙම හෝ",
    "sk": "ktorý pretože môže alebo keď ešte",
    "sv": "inte också eftersom skulle mycket alltid",
    "ta": "மற்றும் ஒரு ஆனால் இந்த அல்லது என்று",
    "te": "మరియు కానీ ఒక లేదా తరువాత కూడా",
    "th": "และ ไม่ การ ได้ ที่ ใน",
    "tr": "için değil sonra olarak çünkü ancak",
    "uk": "коли можна якщо тільки після щоб",
    "ur": "نہیں لیکن میں اور ہیں ساتھ",
    "vi": "không được những người nhưng thể",
    "zh": "请 问 题 错 误 功 能 无 设 置",
}
_LEAST_SHARE_WHOLE = 0.5


def check_codes(languages: Collection[str]) -> None:
    if unknown := [code for code in languages if code not in language_codes()]:
        raise ThreadsiftError(
            f"--languages: {unknown[0]!r:.40} is no language that threadsift can recognise. Give ISO 639 codes, as in "
            f"--languages pl,tr. It knows: {' '.join(sorted(language_codes()))}."
        )


def check_bundled(languages: Collection[str]) -> None:
    if unread := [code for code in languages if code not in bundled_manifest().languages]:
        raise ThreadsiftError(
            f"The bundled model cannot read '{', '.join(unread)}'. Name {MULTILINGUAL_ENCODER} with --encoder."
        )


def check_vocabulary(tokenizer: Tokenizer, languages: Collection[str], owner: str) -> None:
    if unread := [code for code in languages if not can_read(tokenizer, code)]:
        other = "an encoder made for it" if owner == MULTILINGUAL_ENCODER else MULTILINGUAL_ENCODER
        raise ThreadsiftError(
            f"The vocabulary of {owner} cannot read '{', '.join(unread)}'. Name {other} with --encoder."
        )


def can_read(tokenizer: Tokenizer, language: str) -> bool:
    """A language with no words here passes if the vocabulary reads most of the others."""
    if language == "en":
        return True
    if language not in _EVERYDAY_WORDS:
        return fmean(can_read(tokenizer, other) for other in _EVERYDAY_WORDS) > 1 / 2
    return fmean(_is_whole(tokenizer, word) for word in _EVERYDAY_WORDS[language].split()) > _LEAST_SHARE_WHOLE


def language_outside(units: Sequence[Unit], languages: Collection[str]) -> str | None:
    """The language for which a model that knows `languages` would abstain on the thread, if any."""
    opening = [unit.segment for unit in units if unit.part in OPENING_PARTS and not unit.segment.is_heading]
    return None if (language := language_of(opening, languages)) in languages else language


def _is_whole(tokenizer: Tokenizer, word: str) -> bool:
    tokens = tokenizer.encode(f" {word}", add_special_tokens=False).ids
    pieces = [piece for token in tokens if (piece := tokenizer.id_to_token(token) or "") not in ("▁", "Ġ")]
    return len(pieces) == 1 and pieces[0].lower() not in ("[unk]", "<unk>")
