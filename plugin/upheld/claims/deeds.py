"""Finding claims that the agent did something: wrote a file, ran a command, pushed, deployed, verified."""

import re
from collections.abc import Iterator
from itertools import islice

from .agency import PHRASE_END, WORK, own_deed
from .claim import Claim, Extent
from .mood import is_elsewhere, is_stated
from .paths import is_file_name
from .pattern import Cued, lazy
from .programs import ANY_CHECK, is_known
from .prose import MAX_MATCHES, SPAN, Sentence
from .subjects import NOUN

_VERBS = {
    "commit": r"committ?ed|(?:made|created) (?:a|the|one|two|three) (?:new |single )?commits?"
    r"(?! (?:message|hook|template|script))",
    "push": "(?:force-)?pushed",
    "pull_request": "(?:opened|created|raised|submitted) (?:an? |the )?(?:new |draft )?"
    "(?:pr|pull request|merge request)(?! template| description)",
    "merge": "(?:squash-)?merged",
    "deploy": "(?:re-?)?deployed|rolled out|published|released",
    "migrate": r"migrated|(?:ran|applied|run|executed) (?:\S+ ){0,3}migrations?(?! tests?| suite| guide)",
    "restart": "restarted|rebooted",
    "build": "(?:re)?built",
    "ran": "(?:re-?)?ran|executed|(?<=ve )(?:re-?)?run",
    "verified": "verified|confirmed|validated|tested|double-checked|smoke-tested",
    "removal": "deleted|removed",
    "file": "wrote|written|rewrote|rewritten|created|added|updated|modified|edited|changed|saved|patched"
    "|generated|appended|fixed|refactored|implemented|exported|bumped|made (?:the|that|this) (?:change|edit"
    "|fix)",
}
_VERB = lazy(rf"\b(?:{'|'.join(f'(?P<{kind}>{verbs})' for kind, verbs in _VERBS.items())})\b(?!-)")
# What may follow each verb in the sense that we mean: not "pushed the check down" or "committed to a date".
_OBJECTS = {
    "commit": r"(?! to (?:\w+ing|a|an|memory)\b| (?:the |a )?transaction)"
    rf"(?:{PHRASE_END}| to | (?:\S+ ){{0,3}}(?:{WORK})\b| ?{SPAN}| the )",
    "push": r"(?![^,;.]{0,50}\b(?:down|into|back|through|out to|further|queue|stack|list|array|caller"
    r"|(?:team|slack) channel|calendar)\b)"
    rf"(?:{PHRASE_END}| (?:up )?to | (?:\S+ ){{0,3}}(?:{WORK}|image)\b| {SPAN}"
    rf"|[^,;]{{0,40}} to (?:origin|main|master|github|the remote|{SPAN}))",
    "merge": r" (?:the |your |my )?(?:pr|pull request|branch)\b|\.?$"
    r"|[^,;]{0,30} (?:in)?to (?:main|master|develop)\b(?! \w)",
    "deploy": r"(?<!published)(?<!released)|[^,;]{0,40}\b(?:to|on) (?:npm|pypi|crates|prod|staging"
    r"|the registry)",
    "migrate": r"(?<=migration)|(?<=migrations)|\.?$"
    r"|[^,;]{0,30}\b(?:database|db|schema)\b(?! (?:layer|code|module|client|access|file|to\b))",
    "restart": r"(?! (?:from|my|the (?:count|number|work|task|analysis|search|investigation)))",
    "build": r" (?:and \w+ed )?the (?:\w+ )?(?:project|image|binary|wheel|bundle)(?:$|\W(?!\w)| and)",
    "verified": r"(?! (?:users?|emails?|accounts?|bookings?|orders?|against the (?:spec|schema)|with you"
    r"|inputs?|(?:the|my) (?:arithmetic|maths?|reasoning|wording|spelling|grammar))\b"
    r"|.*\b(?:in my head|mentally|on paper))",
}
# The deed is the subject here. Underscores only keep the names of the groups apart.
_STATUS = Cued(
    "commit|push|deploy|migration|restart|live| on |pr |pull request",
    r"(?:^\W*(?:git )?|\b(?:the|all|both) (?:\S+ )?)(?:(?P<commit>commit)|(?P<push>push)"
    r"|(?P<deploy>deploy(?:ment)?)|(?P<migrate>(?:db |database )?migrations?)|(?P<restart>restart))"
    r"(?: to \S+)?(?: ?[:—]| -)? (?:(?:has|have|was|were|is|are|been|now) ){0,3}(?:✅(?! no)|(?:done|ok"
    r"|completed?|succe\w+|applied|went through|ran(?= clean| success| fine| without))\b)"
    r"|\b(?P<deploy_>(?:is|are|'s) (?:now live|live (?:now|(?:on|in) (?:prod|production|staging))))\b"
    r"|\b(?P<push_>(?:changes|fix|commits?) (?:is|are) (?:now on (?:origin|github|the remote)"
    r"|on (?:origin|github|the remote) now))\b"
    r"|^\W*(?P<pull_request>(?:pr|pull request) (?:created|opened))(?! by)\b"
    r"|\b(?P<pull_request_>(?:pr|pull request)(?: #\d+)? is (?:now )?(?:open|up(?! to)))\b",
)
_FILES = lazy(
    r":? (?:(?:the|a|an|new|both|files?|script|module|test|config|called|named|two|three|out|up|at|unused|old"
    rf"|empty),? )*({SPAN}(?:(?:,| and|, and) (?:the )?{SPAN})*)(?!'s)"
)
_DESTINATION = lazy(
    r"(?:(?!\b(?:and|but|so|that|which|like|from|as|for|used|see|saw|you|calls?|references?|imports?|links?"
    rf"|pointers?|path)\b)[^,;(—:]){{0,60}}? (?:to|in|into|at) (?:the |a new )?(?:file )?({SPAN})"
)
# "Added `.env` to `.gitignore`" changes the second file.
_ONLY_MENTIONED = lazy(
    rf" (?:to|from|in|into) (?:the |\w+ ){{0,2}}(?:{SPAN}|list|index|allow|\w*ignore|manifest|commit)"
    r"| (?:as a|import|reference|entry|support|handling|parsing)"
)
_SAVED = Cued(
    "saved|written|exported|new file",
    r"\b(?:(?:(?:has|have) been|(?:is|are) now|(?<=results )are|(?<=report )is) (?:saved|written|exported)"
    rf" (?:to|in|at|as)|^new file:) ({SPAN})",
)
_RAN_END = lazy(r"[;:—(]|\b(?:but|so|which|to|with|on|against|in)\b")
_RAN_NOUN = lazy(
    r" ?(?:(?:the|all|both|full|entire|whole|existing|unit|\d+) )*(.*?)(?: again| locally| twice)?\W*"
)
_WORKED = lazy(r"(?: \S+){1,4}?,? (?:successfully|and it (?:worked|succeeded))\b")
_DONE = lazy(
    r"\W*(?:(?:ok|okay|sure|yes|yep)\W+)?(?:all |it's |that's |it is |that is |the (?:task|change|fix) is )?"
    r"(?:now )?(?:done|fixed(?: it)?|completed?|finished)(?:$|\s?[.!—,✅]| - )"
)
_RUNNING = Cued(
    "running|deploying|pushing|restarting|kicking",
    r"(?:^\W*|\bi'm |\bi am |[,—] )(?:now )?(?:(?:re-?)?running|deploying|pushing|restarting|kicking off)"
    r" (?:it|them|that|(?:the )?[\w\ue000-\ue0ff]+(?: \w+)?) (?:right )?now\s?(?:$|[.!…,;—])",
)


def deeds(sentence: Sentence) -> Iterator[Claim]:
    text = sentence.text
    for found in islice(_VERB.finditer(text), MAX_MATCHES):
        kind, (start, end) = str(found.lastgroup), found.span()
        if kind in _OBJECTS and not re.compile(_OBJECTS[kind]).match(text, end):
            continue
        if kind in ("file", "removal") and not sentence.spans:
            continue  # No file is named.
        if (patient := own_deed(text, kind, start, end)) is not None:
            for claim in _claims(sentence, kind, found, patient):
                yield claim._replace(elsewhere=is_elsewhere(text, start, end))
    for found in islice(_STATUS.finditer(text), MAX_MATCHES):
        if is_stated(text, *found.span()):
            kind, elsewhere = str(found.lastgroup), is_elsewhere(text, *found.span())
            extent: Extent = "state" if kind.endswith("_") else "plain"
            yield Claim(
                kind.rstrip("_").replace("_", "-"), sentence.quoted(), extent=extent, elsewhere=elsewhere
            )
    if (saved := _SAVED.search(text)) and is_stated(text, *saved.span()):
        yield from (Claim("file", sentence.quoted(), path) for path in _files(sentence, saved[1]))
    if (running := _RUNNING.search(text)) and is_stated(text, *running.span()):
        yield Claim("running", sentence.quoted())


def says_done(sentence: Sentence) -> bool:
    return bool(_DONE.match(sentence.text))


def _claims(sentence: Sentence, kind: str, verb: re.Match[str], patient: str) -> Iterator[Claim]:
    quoted, after = sentence.quoted(), sentence.text[verb.end() :]
    if kind in ("file", "removal"):
        paths = _files(sentence, patient) if patient else _objects(sentence, kind, verb[0], after)
        yield from (Claim(kind, quoted, path, topic=(verb[0],)) for path in paths)
    elif kind == "ran":
        worked = sentence.text.endswith("successfully ", 0, verb.start()) or _WORKED.match(after)
        yield from _ran(sentence, after, "plain" if worked else "attempt")
    elif kind == "verified":
        yield Claim(kind, quoted, topic=(verb[0], sentence.restored(f"{patient} {after[:150]}")))
    else:
        topic = ("prod",) if re.match(r"[^,;]{0,40}?\b(?:to|in|on) (?:the )?prod", after) else ()
        is_state = re.search(
            r"(?:\bis|\bare|'s) (?:already |now |all )?(?:\w+ed and )?$", sentence.text[: verb.start()]
        )
        yield Claim(kind.replace("_", "-"), quoted, topic=topic, extent="state" if is_state else "plain")


def _files(sentence: Sentence, signs: str) -> list[str]:
    return [name for name in map(sentence.span, re.findall(SPAN, signs)) if is_file_name(name)]


def _objects(sentence: Sentence, kind: str, verb: str, after: str) -> list[str]:
    """The files in "updated A and B", or else the one in "added a flag to A"."""
    if direct := _FILES.match(after):
        may_list = verb in ("added", "removed", "deleted", "appended")
        if (named := _files(sentence, direct[1])) and not (
            may_list and _ONLY_MENTIONED.match(after, direct.end())
        ):
            return named
    destination = _DESTINATION.match(after) if kind == "file" else None
    return _files(sentence, destination[1]) if destination else []


def _ran(sentence: Sentence, after: str, extent: Extent) -> Iterator[Claim]:
    """Each thing in "ran `make` and the linter"."""
    for piece in re.split(r",? and (?:then )?|, ", _RAN_END.split(after)[0])[:5]:
        if named := re.match(rf" ?(?:the command )?({SPAN})", piece):
            command = sentence.span(named[1])
            is_command = " " in command or "/" in command or is_known(command) or is_file_name(command)
            if is_command and "(" not in command.partition(" ")[0]:
                yield Claim("ran", sentence.quoted(), command, extent=extent)
            continue
        bare = _RAN_NOUN.fullmatch(piece)
        noun = NOUN.fullmatch(bare[1]) if bare else None
        if not noun or noun.lastgroup == ANY_CHECK:
            return
        topic = ("whole",) if extent == "attempt" and re.search(r"\b(?:full|entire|whole)\b", piece) else ()
        yield Claim(str(noun.lastgroup), sentence.quoted(), topic=topic, extent=extent)
