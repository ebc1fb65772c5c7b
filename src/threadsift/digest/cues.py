"""English turns of phrase that check what the model's labels suggest. The labels alone are too loose to quote by."""

import re


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns).replace("'", "['’]?"), re.IGNORECASE)


_ADVERBS = r"(?:(?:\w+ly|also|very|so|much|even|more|super|still|just|a lot|all|too) ){0,3}"
_GOOD = r"(?:nice|great|good|cool|useful|helpful|handy|awesome|amazing|better|perfect|convenient|neat|ideal|fantastic)"
_CHANGE = (
    r"(?:add|allow|support|implement|include|provide|offer|introduce|enable|expose|integrate|bring|let (?:us|me|users)"
    r"|give (?:us|me|an?|the option)|make (?:it|an?|the|this)|put)"
)
_MEANS = r"(?:option|feature|ability|setting|way|support|button|toggle|possibility|function|widget|mode)s?"

POINTS_BACK = _any_of(
    r"^\W*(?:(?:and|also|so|but|as|since|because|of course|obviously|ideally|currently|unfortunately|\w+ly"
    r"|i (?:think|believe|guess|feel)(?: that)?|right now|in|with|for|by|having|doing|without|all(?: of)?|while),? )*"
    r"(?:this(?! (?:issue|ticket|jira|bug|task|project|app|library|repo|feature request)\b)|that|these|those|they|such"
    r"|both|the (?:latter|former|same|above))\b",
    # Not the "it" of "It would be nice to".
    r"^\W*it\b(?!.{0,45}?\b(?:to|if|that|when|like|for)\b)",
    r"\b(?:do|have|add|support|implement|change|fix|solve|avoid|allow|enable|like|see|want|need|automate|expose"
    r"|make|get|improve)(?:ing)? (?:this|that|these|those|them|the same)"
    r"(?:\W*$|,| (?:to|in|for|as|by|with|on|too|would|so|a|an|more|easier|possible|without)\b)",
)
RUNS_ON = _any_of(
    r"^\W*(?:but|however|otherwise|instead(?! of)|then|so|thus|therefore|hence|which|or|because|as a result|doing so"
    r"|i\.?e|e\.?g|for (?:example|instance)|on the other hand|the (?:only )?(?:problem|downside) (?:is|with th))\b",
    r"^(?-i:and|when|where|with|to)\b",  # the rest of a sentence that code has cut in two
)
# As an object. It points back if the sentence has named nothing yet.
PRONOUN = _any_of(
    r"(?<=\w )(?<!\bif )(?<!\bwish )(?<!\bthat )(?<!\bwhen )(?<!\bhope )(?:it|them)\b"
    r"(?!'s|'d| (?:\w+ly )?(?:if|is|was|were|be|would|will|could|can|should|might|may|has|does|makes?|seems?|looks?"
    r"|so|(?:more )?\w+ (?:to|for))\b)",
    r"\b(?:this|that|these|those)(?:\W*$|,)",
    r"\b(?:this|that|these|those) (?:behaviou?r|problem|limitation|situation|case|way)s?\b",
)
FOLLOWS_FROM_THE_ASK = _any_of(r"^\W*(?:this|that|it)(?: \w+)? (?:would|will|could|should|way)\b")
NEEDS_THE_PAGE = _any_of(
    r"\b(?:see|shown|attached|as in|like) (?:the )?(?:below|above|attach\w+|screenshots?|image|here)\b",
    r"\b(?:the )?(?:above|below|following) (?:code|example|snippet|screenshot|image|error)\b",
    r"\b(?:code|example|snippet|screenshot|image|error|comments?|discussion) (?:above|below)\b",
    r"^\W*(?:in|with|for) the (?:first|second|third|last|previous) (?:scenario|case|option|approach|example)\b",
)
POINTS_TO_A_LINK = _any_of(r"\b(?:in|at|see|of|by|from|per) https?://")
BREAKS_OFF = _any_of(r"\b(?:an?|the|and|or|at|of|in|to|for|with|by|that)$")
ASIDE = _any_of(r"^(?:\(|and\b)")
ONLY_A_LABEL = _any_of(r"^(?!.*\b(?:please|add|support|want|need|like|should|could)\b)(?:\S+ ){0,2}\S+:$")
EMPTY_PRAISE = _any_of(
    rf"^\W*(?:i think )?(?:this|that|it)(?: feature)?(?: would| will| could|'d| is) {_ADVERBS}(?:be )?(?:an? )?"
    rf"{_ADVERBS}(?:{_GOOD}|help|appreciated)(?: (?:to have|addition|feature|a lot|for (?:me|us)))?\W*$"
)
COMPLIMENT = _any_of(
    r"^(?!.+\b(?:would|will|could|but|however|if|although|though)\b).*(?:\bis|\bare|\bit's) (?:\w+ ){0,2}"
    r"(?:awesome|amazing|great|fantastic|excellent|the best)\b"
)
LEADS_ON = _any_of(r":\W*$", r"\b(?:the following|as follows|like (?:this|so)|below)\W*$")

WISH = _any_of(
    rf"(?:\bwould|'d|\bwill|\bmight|\bcould) {_ADVERBS}be {_ADVERBS}(?:an? )?{_GOOD}(?: \w+){{0,3}},? (?:to|if)\b",
    rf"\b(?:would|'d) {_ADVERBS}be {_ADVERBS}(?:an? )?{_GOOD}(?: addition| feature| too| as well)?\W*$",
    r"\b(?:wish|wished|hope|hoping) (?:that )?(?:there|it|i could|we could|you|they|the|this app|for|to see)\b",
    rf"(?:\bwould|\bi'd|\bwe'd) {_ADVERBS}(?:like|love|appreciate|prefer) "
    r"(?:to (?:see|have|be able|request|suggest)|it if|if|an?|the|more|some)\b",
    rf"\b(?:please|pls|plz|kindly),? (?:also |consider |do )?{_CHANGE}",
    rf"\b(?:can|could|would|will) (?:you|u|we|they)(?: guys)? (?:please |also |maybe )*(?:consider )?{_CHANGE}",
    r"\b(?:any (?:plans?|chance)|is it possible|would it be possible|how about|what about) "
    rf"(?:\w+ ){{0,3}}?(?:{_CHANGE}|hav(?:e|ing)\b)",
    rf"\b(?:needs?|wants?|missing|lacks?|lacking|should (?:have|be)|add) (?:is )?(?:\w+ ){{0,4}}?{_MEANS}\b",
    r"\bshould (?:also )?(?:be (?:possible|configurable|optional)|allow|support|offer)\b",
    r"\bfeature request ?[:-]|\bbring back\b|\bif only\b|\bmy (?:only |one )?(?:suggestion|request|wish)\b",
    rf"\b(?:suggest|request)(?:ing)? (?:\w+ ){{0,3}}{_CHANGE}",
    r"\bonly thing (?:\w+ ){0,3}(?:missing|lack\w*|need\w*)\b",
)
# In a tracker these are mostly steps to take. In a review they are asks.
BARE_WISH = _any_of(
    rf"\b(?:should|needs? to|ought to) (?:also )?(?:be able|have|{_CHANGE})\b",
    r"^\W*(?:(?:also|just|but|and),? )*(?:add|allow|let (?:us|me)|give us|make it)\b(?! free)",  # "ad free", misspelt
    r"^\W*(?:(?:it|this|the|app|just|only|really|still|but) )*needs (?:an?|more|some)\b",
    rf"\b(?:no|not have|n't have|without) (?:an? |the |any )?(?:\w+ ){{0,2}}{_MEANS} (?:to|for|of)\b",
)
PROPOSES = _any_of(r"\b(?:there|we|it) (?:could|should)\b|\bi (?:would )?(?:propose|suggest)\b")
NOT_A_WISH = _any_of(
    r"\bneeds? more features\W*$|\bsooner\b|\bgood solution\b|^@\w+: please\b|^i agree\b",
    r"\b(?:fix(?:ed|es)?|crash\w*|bugs?|regression|refund|reproduc\w+|repro|test ?cases?|tests?|stack ?trace|logs?"
    r"|screenshots?|pull request|PRs?|patch|commit|tickets?|assign\w*|reviews?|details|more info\w*|help me"
    r"|let (?:us|me) know|workaround|merged?|hope (?:it|this|that) helps?|sample|snippet|feedback|an update)\b",
    r"\bwish i(?:'d| had) \w+ (?:this|it|about)\b|\bhope (?:\w+ ){1,2}(?:stays?|remains?|keeps?|continues?|never)\b",
    r"^\W*(?:i|we)(?:'ll| will| have|'ve| can| am going to)\b(?! (?:suggest|request))",
    r"\b(?:reporting (?:issues|bugs)|before (?:closing|merging)|next time|(?:this|another|new|separate) jira)\b",
    r"\b(?:don't|do not|not sure|no) (?:\w+ )?(?:need|want|think)\b|\b(?:do|whether) we\b",
)
ONLY_PRAISES = _any_of(
    r"\b(?:(?<!would )(?<!d )(?<!really )love|like) (?:the|this|that|how|it\b(?! (?:if|to)))|\bthank\w*|\bbest\b",
    r"\b(?:everything|all|what) (?:i|you|we) (?:\w+ )?(?:need|want)",
    r"\b(?:love|like) to (?:make|use) (?:this|it)\b",
    r"\b(?:stays?|remains?|keep (?:it|up)|recommend\w*)\b",
)
FURTHER = _any_of(
    r"\b(?:also|additionally|unrelated|off.topic|side note|in addition|another|related(?:ly)?|separate(?:ly)?"
    r"|as well|while (?:we|you)\S* (?:are )?at"
    r"|by the way|btw|on top of|similarly|second(?:ly)?|plus)\b"
)

VOICES_NEED = _any_of(
    r"(?<![\w+=])(?<!\w )\+ ?1+0*(?![.,]\d|\w| to @?\w+ ?\w*'s)|\b(?:big|huge|another|also|my) \+1\b|👍|:\+1:"
    r"|:thumbsup:",
    r"\b(?:(?<!to )me too|same here|same (?:need|request|for (?:me|us))|seconded|(?:i|we) second|upvot\w+"
    r"|count me in)\b",
    rf"\b(?:i|we)(?:'d|'m|'re| would| am| are)? {_ADVERBS}(?:need|want|miss|interested in|waiting for"
    r"|looking for(?:ward to)?|appreciate|benefit from)(?: to (?:see|have))? (?:this|that|it|such|the same)\b(?! to\b)",
    rf"\b(?:i|we)(?:'d| would) {_ADVERBS}(?:love|like) (?:to (?:see|have|be able)|this|that|it)\b",
    r"^\W*(?:(?:also|really|definitely|still) )*(?:need|would love|would like|want|waiting for) (?:to see )?this\b",
    rf"\b(?:this|that|it)(?: feature)?(?: would|'d| will) {_ADVERBS}(?:be {_ADVERBS}(?:an? )?{_GOOD}\W*$"
    r"|help (?:me|us))",
    r"\bplease (?:add|implement|support) (?:this|it)\b|\b(?:must.have|deal.?breaker|blocker) for (?:me|us)\b",
    r"\b(?:my|our) use.?case\b|\b(?:useful|helpful|important|essential) (?:for|to) (?:me|us|my|our)\b",
)
DENIES_NEED = _any_of(r"(?<!\w)-1\b|👎", r"\b(?:don't|do not|not|never|no longer|if|whether|doubt|wouldn't)\b")

OFFERS_HELP = _any_of(
    r"\b(?:i|we)(?:'d|'ll|'m|'ve| would| will| am| can| could| have| are|'re)?(?: \w+){0,5}? "
    r"(?:work(?:ing)? on|take|taking|tackle|implement\w*|contribut\w+|submit\w*|send|open an?|create an?|make an?"
    r"|pick\w* (?:\w+ )?up|give (?:it|this) a|help (?:with|out)|do (?:it|this|that)|mentor|try (?:this|it|to))\b",
    r"\b(?:can|could|may) i (?:\w+ )?(?:work|take|try|pick|help|contribute)\b|\bassign (?:\w+ ){0,3}me\b",
    r"^\W*(?:happy|glad|willing) to\b",
)
DECLINES = _any_of(r"\b(?:not|never|no time|unable|feel free)\b|n't\b|\btake a look\b")

STATES_PROGRESS = _any_of(
    r"\b(?:fix(?:ed|es)|the fix|a fix|resolv\w+|solved|merged?|landed|shipped|releas\w+|implemented|added"
    r"|addressed|done"
    r"|complete[d]?|available|supported|clos(?:e|ed|ing)|reopen\w*|duplicate|dupe?|superseded|obsolete|won't ?fix"
    r"|plan(?:s|ned|ning)?|roadmap|backlog|milestone|scheduled|postpon\w+|defer\w*|moved|moving|in progress|stalled"
    r"|working on|blocked|committed|pushed|reverted|verified|PR|pull request|patch|track(?:ed|ing)|out of scope"
    r"|next (?:version|week|month|sprint)|no longer|not going to|accepted|declin\w+|reject\w+)\b"
)
ASKS_FOR_PROGRESS = _any_of(
    r"\?|\b(?:any|an) (?:updates?|news|progress|eta|plans?)\b|\b(?:bump|ping|hop(?:e|ing)|wondering|looking forward)\b",
    r"\b(?:still waiting|can't wait|would (?:love|like|be)|feel free|let (?:us|me) know|typically|usually)\b",
    r"^\W*(?:@\S+ )*(?:please|pls|if|can|could|should|maybe|is|are|has|when|what)\b",
    r"\bduplicate of this\b|^verified (?:using|with|on)\b",
    r"\bplease (?:\w+ )?(?:re-?open|close|merge|fix|release)\b",
)
ONLY_CLOSES = _any_of(
    r"^\W*(?:(?:so|hence|ok|okay|thanks)\W+)?clos(?:ed|ing)(?: (?:this|it|the|ticket|issue|now|out))*\W*$"
)

NO_WORKAROUND = _any_of(r"\b(?:no|not?(?: \w+){0,3}|n't(?: \w+){0,3}|any|without an?) work.?arounds?\b")
OWN_MOTIVE = _any_of(
    r"\b(?:i|we) (?:\w+ )?(?:need|want|have to|use|run)\b|\b(?:would|will) (?:allow|let|help|make|save)\b"
)
