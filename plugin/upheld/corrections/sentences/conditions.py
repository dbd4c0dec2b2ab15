"""What follows the act in a clause: a reason, an exception, a wish to be asked, or a condition."""

from typing import NamedTuple

from .vocabulary import pattern


class Conditions(NamedTuple):
    act: str
    asks: bool = False
    """The act is allowed once a person agrees."""
    exception: str = ""
    required: str = ""
    """A flag with which the act is fine."""
    mentions: tuple[str, ...] = ()


_REASON = pattern(
    r",? (?:because|since|cause|coz|as (?:it|that|they|we|this)|so (?:that|we|i|it)|or (?:else|you|i|it|we)"
    r"|when you (?:can|could)|instead of|rather than|in place of) .*"
)
_PERSON = (
    r"(?:i|we|the user)(?: have| has| am)?(?: \w+ly)? (?:ask|tell|told|say|said|approv|confirm|ok|agree"
    r"|request|give|sign|allow|instruct)"
)
_ASKS = pattern(
    r",? (?:(?:without|before) (?:first |me )?(?:<ASKING>|<APPROVAL>(?: from \w+)?|being (?:asked|told)"
    r"(?: to)?)(?: first)?|(?:unless|until|before|without|except (?:when|if)) "
    rf"(?:{_PERSON}|(?:\w+ly )?(?:asked|told|instructed|approved|requested)|you (?:have )?"
    r"(?:<ASKING>|<APPROVAL>)).*)$"
)
_EXCEPTION = pattern(r",? (?:except(?: for)?|other than|apart from|besides|excluding) (?!when|if)(.+)")
_REQUIRED = pattern(r" without (?:the |using |passing |adding )*(-\S+|`\U000f002d\S+`)(?: flag| option)?$")
_ENVIRONMENT = pattern(
    r" (?:in|on|against|to|from|for|at) (?:the |our |a )?(prod|production|staging)"
    r"(?: (?:cluster|database|db|environment|env|namespace|servers?|account|context))?$"
)
_NOISE = pattern(
    r",? (?:ever|again|any ?more|please|thanks|thank you|at all|anywhere|around here|here|directly|straight"
    r"|manually|by hand|yourself|on your own|automatically|blindly|casually|either|instead|first|period|ok"
    r"|okay|though|too|freely|lol|whatsoever|by accident|for me|by you|on my behalf|from (?:now|here) on"
    r"|going forward|in (?:the )?future|for any reason|no matter what|under any circumstances"
    r"|in any (?:way|form|case)|(?:on|for|with) (?:anything|everything)|(?:on|in) any \w+|like that"
    r"|all the time|everywhere|(?:in|on|for|from|inside|within) (?:this|our|my|your|the) (?:repo|repository"
    r"|project|codebase|code base|machine|laptop|computer|box|monorepo|workspace|shell|terminal|team|system"
    r"|host|server|app))(?=$| (?:to|into|on|in|or|and|unless|without) |,)"
)
# "When you commit" only says when the matter comes up. Any other "when" limits the rule.
_OCCASION = pattern(
    r",? (?:when|while|whenever) (?:you )?(?:are )?(?:commit|push|install|add|search|merg|build|run|test"
    r"|edit|writ|mak|manag|download|deploy|clean|delet|fetch|creat|format|stag|pull)\w*(?: \S+){0,3}$"
)
_LIMIT = pattern(
    r"\b(?:if|unless|until|when|whenever|while|before|after|without|during|except|outside|yet|today|tonight"
    r"|tomorrow|twice|for now|right now|this (?:time|week|task|session)|more than|too (?:often|many|much)"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)days?|weekends?|<JOINTLY>)\b"
    r"|^(?:mix|combine|chain) \S+ (?:and|with) "
)


def conditions(body: str) -> Conditions | None:
    """None if the act is limited in a way that no matcher can see."""
    act, asks = _ASKS.subn("", _REASON.sub("", body))
    act, more = _ASKS.subn("", _quiet(act))
    act = _quiet(act)
    exception, required, mentions = "", "", ""
    if found := _EXCEPTION.search(act):
        act, exception = act[: found.start()], found[1]
    if found := _REQUIRED.search(act):
        act, required = act[: found.start()], found[1]
    act = _quiet(_OCCASION.sub("", act))
    if (found := _ENVIRONMENT.search(act)) and not pattern(r"(?:force-)?push|merg|commit").match(act):
        act, mentions = act[: found.start()], found[1].lower()
    if _LIMIT.search(act):
        return None
    words = ("prod", "production") if mentions.startswith("prod") else (mentions,) if mentions else ()
    return Conditions(act.strip(" ,"), bool(asks or more), exception, required, words)


def _quiet(text: str) -> str:
    while (shorter := _NOISE.sub("", text)) != text:
        text = shorter
    return text
