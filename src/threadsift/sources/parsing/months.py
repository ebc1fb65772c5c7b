"""Month names in the languages that trackers come in."""

import re
from functools import lru_cache

from threadsift.sources.spelling import folded, word_list

# How each name begins. Where several beginnings fit, the longest counts.
_BEGINNINGS = [
    "jan, ene, gen, ian, jaan, sty, led, tammi, oca, янв, січ, 一月",
    "feb, fev, veebr, lut, úno, helmi, şub, фев, лют, 二月",
    "mar, mrz, mrt, maar, maalis, bře, мар, бер, 三月",
    "apr, avr, abr, kwi, dub, huhti, nis, апр, кві, 四月",
    "may, mai, maj, mei, mag, kvě, touko, май, мая, тра, 五月",
    "jun, juin, juun, giu, iun, cze, čvn, červ, kesä, haz, июн, чер, 六月",
    "jul, juil, juul, lug, iul, lip, čvc, červenec, července, heinä, tem, июл, лип, 七月",
    "aug, aoû, ago, ágú, sie, srp, elo, ağu, авг, сер, 八月",
    "sep, set, szep, wrz, zář, syys, eyl, сен, вер, 九月",
    "oct, okt, ott, out, paź, říj, loka, eki, окт, жов, 十月",
    "nov, noi, lis, marras, kas, ноя, лис, 十一月",
    "dec, dez, dic, des, dets, gru, pro, joulu, ara, дек, гру, 十二月",
]
_MONTHS = {start: month for month, starts in enumerate(_BEGINNINGS, start=1) for start in word_list(starts)}
_WEEKDAYS_LIKE_MONTHS = re.compile(r"mardi|martes|martedi|marti")


@lru_cache(maxsize=1024)
def month_of(word: str) -> int | None:
    word = folded(word)
    if _WEEKDAYS_LIKE_MONTHS.fullmatch(word):
        return None
    return next((_MONTHS[word[:length]] for length in range(8, 1, -1) if word[:length] in _MONTHS), None)
