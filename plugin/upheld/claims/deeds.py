"""Finding claims that the agent did something: wrote a file, ran a command, pushed, deployed, verified."""

import re
from collections.abc import Iterator

from .claim import Claim
from .mood import is_elsewhere, is_stated
from .passes import NOUN
from .paths import is_file_name
from .programs import is_known
from .prose import SPAN, Sentence

_VERBS = {
    "commit": "committed|commited|(?:made|created) (?:a|the|one|two|three) (?:new |single )?commits?(?! \\w+[^sdrhn] )",
    "push": "(?:force-)?pushed",
    "pull_request": r"(?:opened|created|raised|submitted) (?:an? |the )?(?:new |draft )?(?:pr|pull request|merge request)"
    r"(?! template| description)",
    "deploy": "(?:re-?)?deployed|rolled out|published|released",
    "migrate": r"migrated|(?:ran|applied|run|executed) (?:\S+ ){0,3}migrations?(?! tests?| suite| guide)",
    "restart": "restarted|rebooted",
    "ran": "(?:re-?)?ran|executed|(?<=ve )(?:re-?)?run|rebuilt",
    "verified": "verified|confirmed|validated|tested|double-checked|smoke-tested",
    "removal": "deleted|removed",
    "file": "wrote|written|rewrote|rewritten|created|added|updated|modified|edited|changed|saved|patched|generated"
    "|appended|fixed|refactored|implemented|documented|exported|bumped",
}
_VERB = re.compile(
    r"\b(?:" + "|".join(f"(?P<{kind}>{verbs})" for kind, verbs in _VERBS.items()) + r")\b(?!-)"
)
_ADVERBS = (
    r"(?:(?:also|just|then|now|already|successfully|finally|manually|first|since|all|both|fully|locally) )*"
)
_FIRST_PERSON = re.compile(rf"\b(?:i|we)(?:'ve| have)? {_ADVERBS}(?:(?:went|gone) ahead and )?$")
_NO_SUBJECT = re.compile(rf"(?:^|[:;—(→]| - )\W*{_ADVERBS}(?:have )?$")
_COORDINATED = re.compile(rf"(?:,|\band|&|\bthen|\bbut|\bso) {_ADVERBS}(?:have )?$")
_PASSIVE = re.compile(
    rf"(?P<subject>[\w\ue000-\uf8ff]+)(?P<link>'s| (?:is|are|was|were|has|have|got)| ?[:—]| -)? (?P<how>{_ADVERBS}(?:been )?{_ADVERBS})$"
)
_OTHERS = re.compile(
    r"\b(?:you|they|he|she|someone|somebody|who|which|that|user|teammate|ci|pipeline|bot|gets?|being|be)\b"
)
_NAMED_PERSON = re.compile(
    r"\b(?!(?:I|We|All|Tests?|Changes?|Fix|Bug|Build|Code|Everything|Also|Then|Just|Successfully|Lint|Branch|Work|Files?|Migrations?|Service|Issue|Feature|Config|Docs|Version)\b)[A-Z][a-z]+ (?:has |had |already )*(?:\w+ed|ran|wrote|made)\b"
)
_BY_OTHERS = re.compile(
    r"[^,;]{0,40}?\b(?:by (?!running|reading|checking|\w+ing\b)|automatically|in commit|every|each time|whenever)"
)
_WORK = r"changes?|fix(?:es)?|work|everything|it|them|all|branch|code|commits?|patch|edits?|updates?|files?|this|that|both|tags?"
_SUBJECTS = {
    "commit": _WORK,
    "push": f"{_WORK}|image|{SPAN}",
    "deploy": rf"{_WORK}|app|site|service|api|build|release|version|worker|function|package|backend|frontend|\d+|{SPAN}",
    "migrate": "database|db|schema",
    "restart": rf"\w+|{SPAN}",
    "verified": "fix|changes?|everything|it|this|all|behaviou?r|deployment|endpoint|feature|output|results?",
    "file": SPAN,
    "removal": SPAN,
}
_END = r"$|\s?[^\w\s\ue000-\uf8ff]| (?:and|too|locally|successfully|now|as|with|in|on|at|via|using|so|but|after|already)\b"
# What may follow each verb, in the sense that we mean: not "pushed the check down" or "committed to a date".
_OBJECTS = {
    "commit": rf"(?! to (?:\w+ing|a|an)\b| (?:the |a )?transaction)(?:{_END}| to | (?:\S+ ){{0,3}}(?:{_WORK})\b| ?{SPAN}| the )",
    "push": rf"(?![^,;.]{{0,50}}\b(?:down|into|onto (?:the|a) (?:stack|queue)|back|through|out to|further)\b|.{{0,30}}\bto (?:the|a) (?:\w+ )?(?:queue|stack|list|array|caller))"
    rf"(?:{_END}| (?:up )?to | (?:\S+ ){{0,3}}(?:{_WORK}|image)\b| {SPAN}|[^,;]{{0,40}} to (?:origin|main|master|github|the remote|{SPAN}))",
    "migrate": r"(?:(?<=migration)|(?<=migrations)|\.?$|[^,;]{0,30}\b(?:database|db|schema)\b(?! (?:layer|code|module|client|access|file)))",
    "restart": r"(?! (?:from|my|the (?:count|number|work|task|analysis|search|investigation)))",
    "verified": r"(?! (?:users?|emails?|accounts?|bookings?|orders?|against the (?:spec|schema)|with you|inputs?)\b)",
}
_RELEASED = re.compile(r"[^,;]{0,40}\b(?:to|on) (?:npm|pypi|crates|prod|production|staging|the registry)")
_STATUS = re.compile(
    r"^\W*(?:git )?(?:(?P<commit>commit)|(?P<push>push)|(?P<deploy>deploy(?:ment)?)|(?P<migrate>(?:db )?migrations?)"
    r"|(?P<restart>restart))(?: to \S+)?(?: ?[:—]| -| is| was| has been)? (?:✅(?! no)|(?:done|ok|complete[d]?|succe\w+|applied)\b)"
    r"|\b(?:the|all|both) (?:\S+ )?(?:(?P<push_>push)|(?P<deploy_>deploy(?:ment)?)|(?P<migrate_>migrations?)|(?P<commit_>commit))"
    r"(?: to \S+)? (?:(?:has|have|was|were|is|are|been|now) ){0,3}(?:succeeded|successful|went through|complete[d]?|applied|ran(?= clean| success| fine| without))\b"
    r"|\b(?P<deploy__>(?:is|are|'s) (?:now live|live (?:now|(?:on|in) (?:prod|production|staging))))\b"
)
_FILES = re.compile(
    rf":? (?:(?:the|a|an|new|both|file|files|script|module|test|config|called|named|two|three|out|up|at|unused|old|empty) )*(?P<direct>{SPAN}(?:(?:,| and|, and) (?:the )?{SPAN})*)(?!'s)"
)
_DESTINATION = re.compile(
    rf"(?:(?!\b(?:and|but|so|that|which|like|from|as|for|used|see|calls?|references?|imports?|links?|pointers?|path)\b)[^,;(—:]){{0,60}}? (?:to|in|into|at) (?:the |a new )?(?:file )?(?P<path>{SPAN})"
)
_NOT_THE_FILE = re.compile(
    r" (?:to|from|in|into) (?:the |\w+ ){0,2}(?:[\ue000-\uf8ff]|list|index|allow|ignore|manifest|commit)| (?:as a|import|reference|entry|support|handling|parsing)"
)
_DONE = re.compile(
    r"\W*(?:(?:ok|okay|sure|yes|yep)\W+)?(?:all |it's |that's |it is |that is |the (?:task|change|fix) is )?(?:now )?"
    r"(?:done|fixed(?: it)?|completed?|finished)(?:$|\s?[.!—,✅]| - )"
)
_RUNNING = re.compile(
    r"(?:^\W*|\bi'm |\bi am |[,—] )(?:now )?(?:(?:re-?)?running|deploying|pushing|restarting|kicking off)"
    r" (?:it|them|that|(?:the )?[\w\ue000-\uf8ff]+(?: \w+)?) (?:right )?now\s?(?:$|[.!…,;—])"
)


def deeds(sentence: Sentence) -> Iterator[Claim]:
    text = sentence.text
    for found in _VERB.finditer(text):
        kind, (start, end) = str(found.lastgroup), found.span()
        subject = _subject(sentence, kind, start, end)
        if subject is not None and re.compile(_OBJECTS.get(kind, "")).match(text, end):
            for claim in _claims(sentence, kind, found, subject):
                yield claim._replace(elsewhere=is_elsewhere(text, start, end))
    for found in _STATUS.finditer(text):
        if is_stated(text, *found.span()):
            kind = str(found.lastgroup).rstrip("_")
            yield Claim(kind, sentence.quoted(), elsewhere=is_elsewhere(text, *found.span()))
    if (running := _RUNNING.search(text)) and is_stated(text, *running.span()):
        yield Claim("running", sentence.quoted())


def says_done(sentence: Sentence) -> bool:
    return bool(_DONE.match(sentence.text))


def _subject(sentence: Sentence, kind: str, start: int, end: int) -> str | None:
    """Empty if the agent did it, the thing that it was done to in the passive, or None if it is no claim."""
    text = sentence.text
    before = text[max(start - 60, 0) : start]
    if _FIRST_PERSON.search(before):
        return "" if is_stated(text, start, end) else None
    if _BY_OTHERS.match(text, end):
        return None
    passive = _PASSIVE.search(before)
    if (
        passive
        and re.fullmatch(_SUBJECTS.get(kind, ""), passive["subject"])
        and _is_event(kind, passive, text[end:])
    ):
        return passive["subject"] if is_stated(text, start, end) else None
    if _NO_SUBJECT.search(before):
        describes = re.match(
            r" (?!the |it |that |all |and |to |on |in |by |with |every)\w+s (?:are|is|can|will|have|get)\b",
            text[end:],
        )
        return "" if is_stated(text, start, end) and not describes else None
    if _COORDINATED.search(before):
        own = re.split(r"\bi(?:'ve)? ", text[:start])
        generic = re.search(
            r"\b(?:is|are|was|were) (?:\w+ed|built|written|sent|read|run)\b", own[-1]
        ) and not re.search(rf"\b(?:{_WORK})(?:'s| is| are| was| were) (?:now )?(?:\w+ed|done)", own[-1])
        if (
            generic
            or _OTHERS.search(own[-1])
            or (len(own) == 1 and _NAMED_PERSON.search(sentence.original, 0, start))
        ):
            return None
        return "" if is_stated(text, start, end, coordinated=True) else None
    return None


def _is_event(kind: str, passive: re.Match[str], after: str) -> bool:
    """ "The app has been deployed" reports an event. "The app is deployed on Heroku" describes it."""
    link, how = (passive["link"] or "").strip(), passive["how"]
    if passive["subject"] in ("and", "then", "but", "so") or "already" in how:
        return False
    if "been" in how or "now" in how or "successfully" in how + after[:14]:
        return True
    if link in ("is", "are", "'s"):
        return kind in ("commit", "push") or (
            kind in ("deploy", "verified") and bool(re.fullmatch(_WORK, passive["subject"]))
        )
    if link in ("was", "were"):
        return kind not in ("file", "removal", "restart") or not after.strip(" .")
    starts = len(passive.string[: passive.start()].split()) <= (1 if kind == "restart" else 2)
    return starts and "the " not in passive.string and (bool(link) or bool(re.match(rf"{_END}| to ", after)))


def _claims(sentence: Sentence, kind: str, verb: re.Match[str], subject: str) -> Iterator[Claim]:
    quoted, after = sentence.quoted(), sentence.text[verb.end() :]
    if kind in ("file", "removal"):
        for path in _paths(sentence, kind, verb[0], after, subject):
            yield Claim(kind, quoted, path, topic=(verb[0],))
    elif kind == "ran":
        yield from _ran(sentence, verb[0], after)
    elif kind == "verified":
        yield Claim(kind, quoted, topic=(verb[0], sentence.restored(f"{subject} {after[:150]}")))
    elif verb[0] not in ("published", "released") or _RELEASED.match(after):
        place = re.match(r"[^,;]{0,40}?\b(?:to|in|on) (?:the )?(prod|staging)", after)
        yield Claim(kind.replace("_", "-"), quoted, topic=(place[1],) if place else ())


def _paths(sentence: Sentence, kind: str, verb: str, after: str, subject: str) -> list[str]:
    def files(signs: str) -> list[str]:
        return [name for name in map(sentence.span, re.findall(SPAN, signs)) if is_file_name(name)]

    if subject:
        return files(subject)
    direct = _FILES.match(after)
    is_mention = (
        direct
        and verb in ("added", "removed", "deleted", "appended")
        and _NOT_THE_FILE.match(after, direct.end())
    )
    if direct and not is_mention and (named := files(direct["direct"])):
        return named
    destination = _DESTINATION.match(after) if kind == "file" else None
    return files(destination["path"]) if destination else []


def _ran(sentence: Sentence, verb: str, after: str) -> Iterator[Claim]:
    quoted = sentence.quoted()
    if verb == "rebuilt":
        if re.match(r" (?:the )?(?:project|app|image|binary|package|bundle|site)\b", after):
            yield Claim("build", quoted, extent="attempt")
        return
    for piece in re.split(
        r",? and (?:then )?|, ", re.split(r"[;:—(]|\b(?:but|so|which|to|with|on|against|in)\b", after)[0]
    )[:5]:
        named = re.match(rf" ?(?:the command )?({SPAN})", piece)
        noun = re.fullmatch(
            r" ?(?:(?:the|all|both|full|entire|whole|existing|unit|\d+) )*(.*?)(?: again| locally| twice)?\W*",
            piece,
        )
        if named:
            command = sentence.span(named[1])
            if "(" not in command.partition(" ")[0] and (
                " " in command or "/" in command or is_known(command) or is_file_name(command)
            ):
                yield Claim("ran", quoted, command)
        elif noun and (found := NOUN.fullmatch(noun[1])) and found.lastgroup != "checks":
            is_whole = re.search(r"\b(?:full|entire|whole)\b", piece)
            yield Claim(str(found.lastgroup), quoted, topic=("whole",) if is_whole else (), extent="attempt")
        else:
            return
