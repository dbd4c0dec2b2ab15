"""Turns of phrase that show what a sentence is doing. Apart from a few requests, they are English."""

import re


def _any_of(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{alternative})" for alternative in alternatives), re.IGNORECASE)


_AUXILIARY = r"(?:can|could|may|might|must|shall|should|will|would|do|does|did|is|are|am|was|were|has|have)"
_QUESTION_WORD = r"(?:what|which|who|whom|whose|when|where|why|how)"
_SUBJECT = r"(?:i|we|you|it|they|the|this|that|these|those|our|there|an?|someone)"
_LEAVE = (
    r"(?:decision|approval|confirmation|sign[- ]?off|go[- ]ahead|green light|ok|okay|permission|answer|input"
    r"|guidance|ruling|call|word|steer|direction|clarification|clarity|authori[sz]ation|yes(?: or no|/no)?"
    r"|say-so|view|verdict|blessing|consent|instructions?|advice|choice|preference|nod|clearance)"
)
_DECIDE = (
    r"(?:confirm(?:ing)?|advise|approve|decide|choose|pick(?![- ]?up)|clarify|specify|authori[sz]e"
    r"|tell (?:me|us)|say|know|sign off on)\b"
)
_WANTING = (
    r"(?:need(?:s|ed|ing)?|requires?|await\w*|wait\w* (?:for|on)|request\w*|seeking|asking for|looking for"
    r"|pending|blocked (?:on|pending|until)|holding for"
    r"|(?:would|'d)(?: \w+)? (?:like|appreciate|welcome|love|be grateful for))"
)

LABEL = _any_of(
    r"^\W*(?:(?:one|quick|open|my|the|remaining|last|final|only|a) ){0,3}"
    r"(?:(?P<asks>questions?|q|asks?|request|needs?|needed|needs[ _]input|waiting (?:on|for)"
    r"|(?:decision|input|approval|confirmation)(?: needed| required)?)"
    r"|blocker|blocked(?: on| by)?|blocking(?: question| issue)?|open(?: point| item)?|unclear|status|next"
    r"|pending)(?: for you| from you| here)?\W{0,3}[:—–][\s*_]*"
)
"""A heading at the start of a line. Those in the group `asks` make the line a question."""

UNMARKED_QUESTION = _any_of(
    rf"\W*(?:(?:so|also|and|but|now),? )?(?:(?:can|could|may|shall|should|would|is|are|am|do|does) {_SUBJECT}"
    rf"|who|which|how (?:long|many|much|often)|{_QUESTION_WORD}(?: \w+){{0,2}} (?:should|do|does|can)"
    r"|(?:ok|okay) to)\b"
)
"""Without a question mark, only word order shows a question: "what should ...", but not "what I did"."""

REQUEST = _any_of(
    rf"(?:\b(?:please|pls|kindly) |^\W{{0,8}}|\b(?:can|could) you )(?:also |just |please ){{0,2}}{_DECIDE}",
    rf"(?<!n't )(?<!not )\b(?:need\w*|like|want|wait\w* for)(?: \w+){{0,2}} to (?:also |just )?{_DECIDE}",
    rf"\blet (?:me|us) know\b|\bgive (?:me|us) (?:the|an?|your) {_LEAVE}|\buntil \w+ confirms?\b",
    rf"\b{_WANTING}(?: [\w']+){{0,3}}? {_LEAVE}\b(?: from you)?",
    rf"\b{_LEAVE} (?:is )?(?:needed|required|requested|wanted|please)\b",
    r"\b(?:not sure|unsure|unclear|uncertain|wondering|do(?:n'?t| not) know|question is)"
    rf"(?= (?:\w+ )?(?:if|whether|{_QUESTION_WORD})\b)",
    r"\b(?:bitte (?:um \w+|bestätigen)|br(?:au|äu)ch\w+|benötige\w*)",
    r"\b(?:merci de (?:me )?(?:confirmer|valider|dire)|veuillez \w+|besoin d[e'] ?\w+)",
    r"\b(?:confirm[ae]n?,? por favor|por favor,? \w+|necesito (?:saber|que|\w+ción))",
    r"\bподтвердите|请确认|ください",
)
"""A question worded as a statement. What it is about comes after the match."""

NEED = _any_of(
    r"\b(?:i|we)(?:'ll|'d| will| would)?(?: \w+)? (?:need|require)|^\W{0,8}(?:also |still )?need(?:ed)?\b",
    r"\b(?:someone|somebody|you)(?:'ll)?(?: \w+){0,3} (?:needs? to|ha(?:s|ve) to|must|should)",
    r"\b(?:please|kindly) (?!note|see)(?=\w)",
    r"\b(?:your call|up to you|to be (?:decided|confirmed)|tbd|undecided|still open)",
    r"\b(?:also|too|separately)\b.{0,60}\b(?:need|want|like to|unclear|missing|waiting|blocked|decid|open)",
    r"^\W{0,8}(?:(?:also|and|then),? )?(?:(?:send|give|get|tell|show|grant"
    r"|email) (?:me|us)|same for|ditto)\b",
    r"\b(?:waiting|blocked) (?:on|for)\b.{0,80}\bfrom you\b",
    r"\b(?:necesit\w+|besoin|br(?:au|äu)ch\w+|precis[oa]\w*|bisogno|нуж[нe]\w*)|需要|必要",
    r"\bneeds? (?:deciding|approving|settling)|\b(?:nobody|no one) has (?:said|decided|told)",
    # A plan announced beside a question is put to the person as much as the question is.
    r"\b(?:i|we)(?:'ll| will|'m going to| am going to| plan to| intend to|'d like to)"
    r" (?:also\b|.{0,120}\b(?:too|as well)\b)",
    r"\b(?:i|we) also (?:plan|intend)|\bunless (?:you|i hear)|\bwhile i(?:'m| am) (?:at it|(?:in )?there)",
)
"""A need that is not worded as a request. Beside a question, it may be a second one."""

AS_WELL = _any_of(
    r"\b(?:also|too|as well|separately|additionally|which needs)\b",
    r"\b(?:tambi[eé]n|además|aussi|également|auch|außerdem|também|anche|inoltre|также|ещ[её])\b|还|另外|也",
)
ADDRESSED = _any_of(
    AS_WELL.pattern,
    r"\b(?:you|your|someone|somebody|please|while|same for|ditto|(?:send|give|get|tell"
    r"|show|grant|email) (?:me|us))\b",
)
PLAN = _any_of(
    r"\b(?:so (?:that )?(?:i|we) can|(?:i|we)(?:'ll| will|'m going to| plan to| intend to))\b[^.?!\n]{0,40}"
)
INTENT = _any_of(r"^\W*(?:next,? |now )?(?:i|we)(?:'d| would|'m| am) (?:now )?(?:like|about|ready) to\b")

LEAD_IN = _any_of(
    r"(?:[,;:—–]| -{1,3}| so| but)\W{1,6}(?:(?:so|but) )?"
    rf"(?={_AUXILIARY} {_SUBJECT}\b|{_QUESTION_WORD}\b|(?:ok|okay|fine|alright) (?:to|if)\b)"
)
"""Where a question may start in the middle of a sentence."""
OWN_CLAUSE = _any_of(
    r"\b(?:i|we|is|are|was|were|has|have|had|says?|said|sorry|thanks?|just|hi|hello|done|ready|pass\w*)\b"
)
CONDITION = _any_of(rf"\W*(?:if|once|for|in|on|with|as|given|assuming|{_AUXILIARY}|{_QUESTION_WORD})\b")

PURPOSE = _any_of(
    r",? (?:so(?: that)? (?:i|we)|(?:and|then) (?:then )?(?:i|we)(?:'ll| will| can)|before i can)\b"
)
"""What the worker will do with the answer is no part of the question."""
PURPOSE_OF_REQUEST = _any_of(
    PURPOSE.pattern,
    r",? (?:before|once|until|as|since|because|when(?:ever)?) (?:i|we|you)\b",
    r"^ before \w+ing\b|;",
)

EXCEPTION = _any_of(
    r"\b(?:an exception|exception (?:to|from|for|here)|exempt\w*|special case"
    r"|(?:just )?this (?:once|one time))\b",
    r"\b(?:overrid\w+|overrul\w+|deviat\w+|depart from|reconsider\w*|revisit\w*|ausnahme\w*)\b",
    r"\b(?:after all|anyway(?=\?)|despite|regardless|nevertheless)\b",
    r"\b(?:ignor(?:e|ing)|disregard) (?:the |that |this )?(?:rul|precedent|earlier)\w*",
)
OTHER_CASE = _any_of(
    r"\b(?:a|the|our|is|are|entirely) (?:separate|different)\b(?! (?:card|ticket|task"
    r"|pr|branch|commit|file)\b)",
    r"\b(?:unlike|rather than (?:our|ours|the)|(?:its|their|his|her|'s) own|belongs? to another)\b",
    r"\b(?:not|isn't|aren't) (?:our|ours|the usual|one of|for (?:our|the))\b|\b, not (?:an?|the|our)\b",
    r"\b(?:turn(?:s|ed) out (?:to|that)|(?:has|have) since|moved on to)\b",
    r"\bthis (?:one|card|task|ticket|request|batch) is(?:n't| not)? (?:for|about)\b|ではなく",
)
SETBACK = _any_of(
    r"\b(?:differs?|unfortunately|sadly|heads up|on leave|(?:legal|litigation) hold"
    r"|used up|recalled|banned)\b",
    r"\b(?:was|were|been|is|are) (?:now )?(?:suspended|withdrawn|cancell?ed|frozen|compromised)\b",
    r"\b(?:withdrew|terminated|revoked|lapsed|expired (?:last|yesterday|on|this))\b",
    r"\b(?:refused|objected|forbids?|prohibits?)\b",
)
"""News that may have overtaken a permission."""
COMPLICATION = _any_of(r"\b(?:but|however|though|no longer|any ?more|note that|this time)\b")

RESERVATION = _any_of(
    r";|(?<!\byes)(?<!\bno)[.!]\s|(?<=\w) no\b",
    r"[.!]\s(?=[^.]{0,80}\b(?:needs?|requires?|ask)\b)",
    r"\b(?:but|not|never|except|unless|don't|otherwise|anything|as long as)\b",
)
"""Where an answer stops granting: "Yes, staging. Production needs approval." permits staging only."""
