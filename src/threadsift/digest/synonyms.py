"""Other words for one thing, whatever the product. The encoder cannot tell these from opposites and siblings."""

import re

from threadsift.digest import words

_WORDINGS = {
    "twofactor": r"(?:two|2|multi)[ -]?(?:factor|step)(?: auth\w*| verification)?|2fa|mfa",
    "sso": r"single sign[ -]?on",
    "rtl": r"right[ -]to[ -]left",
    "cli": r"command[ -]line(?: interface| tool)?",
    "offline": r"off-line|(?:without|with no) (?:an? |the )?(?:internet|network|connection|wi-?fi)(?: connection)?",
    "dark": r"(?:black|darker) (?:theme|mode|background)|dark (?:background|colou?r scheme|skin|ui)",
    "export": r"(?:sav|download)(?:e|es|ed|ing)?(?=(?: \w+){0,3} as\b)",
    "shortcut": r"key ?(?:maps?|mappings?|binds?)|shortcut keys?|(?:(?<=vim )|(?<=emacs ))mode",
    "delete": r"remov(?:e|es|ing|al)|eras(?:e|ing)|get rid of",
    "disable": r"(?:turn|switch)(?:ing)? off|deactivat\w+|opt[ -]out|suppress\w*|mut(?:e|ing)",
    "restore": r"recover\w*|undelete|get back",
    "trash": r"(?:recycle|recycling|trash) (?:bin|can)",
    "bulk": r"batch|mass|at once|in one go|(?:multiple|several|many)(?=(?: \w+){1,3} (?:at once|in one go))",
    "multiple": r"several|multi|more than one",
    "custom": r"customi[sz]\w+|configur(?:e|able|ing)|adjust\w*|user[ -]defined|personali[sz]\w+|(?:my|your|our) own"
    r"|chang(?:e|ing)|choos(?:e|ing)|specify(?:ing)?",
    "edit": r"modif(?:y|ying)",
    "send": r"sent",
    "show": r"display(?:s|ed|ing)?|shown|visible",
    "auto": r"automatic(?:ally)?|automated",
    "notify": r"notif(?:ications?|ied|ies)|alerts?",
    "reorder": r"re-?arrang\w+|re-order\w*",
    "drag": r"drag\W*(?:and|n|&)\W*drop",
    "count": r"number of",
    "sort": r"order(?:ed|ing)?(?=(?: \w+){0,2} by\b)",
    "duplicate": r"clon(?:e|ing)|make a copy",
    "repeat": r"recur(?:s|ring|rence|rent)?|repeatable",
    "translate": r"translations?|locali[sz]\w+|i18n|internationali[sz]\w+",
    "font size": r"text size|size of (?:the )?(?:text|font)",
    "bigger": r"larger|enlarge|increas(?:e|ing)",
    "smaller": r"reduc(?:e|ing)|decreas(?:e|ing)|shrink",
    "nested": r"sub-?(?=folder|task|tag|categor|page|project)|hierarch\w+|nesting",
    "search": r"find(?:ing)?|look ?up",
    "password": r"passcodes?|passphrases?",
    "fingerprint": r"biometrics?|touch id",
    "backup": r"back(?:ing)?[ -]up",
    "remember": r"persist\w*|preserv(?:e|ing)|retain\w*",
    "update": r"upgrad(?:e|ing)|bump",
    "cancel": r"abort\w*",
    "merge": r"combin(?:e|ing)",
    "collapse": r"collapsible|fold(?:ing|able)?",
    "chart": r"graphs?",
    "stats": r"statistics",
    "auth": r"authenticat\w+",
    "env": r"environment",
    "var": r"variables?",
    "async": r"asynchronous(?:ly)?",
    "parameter": r"params?|arguments?|args?",
    "kubernetes": r"k8s",
    "postgres": r"postgresql",
    "macos": r"mac ?os(?: x)?|os ?x|mac",
    "email": r"e-mails?",
    "memo": r"notes?",
}
_NAMES = list(_WORDINGS)
_WORDING = re.compile(
    r"\b(?:" + "|".join(f"({pattern})" for pattern in _WORDINGS.values()) + r")(?:\b|(?<=sub))", re.IGNORECASE
)

# One wording of a request names these, and the next takes them for granted. But two of one kind tell requests apart.
THINGS = words.stems("content data document entry file item list memo message model record task text")
PLACES = words.stems("editor page screen view")
DEEDS = words.stems("auto custom select send show")
_PADDING = words.stems(
    """actually already application available based basic built builtin button control current directly easily easy
    entire existing flag format full function general handle inside instead interface language native official
    optional proper provider quick setting simple someday soon specific tool whole work"""
)
VAGUE = THINGS | PLACES | DEEDS | _PADDING


def plainly(text: str) -> str:
    """With one word for each thing."""
    return _WORDING.sub(lambda found: f"{_NAMES[(found.lastindex or 0) - 1]} ", text)
