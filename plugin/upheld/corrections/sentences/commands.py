"""Commands as people write them in a sentence, with or without quotes."""

import re

from ..matching import is_command
from ..rule import Match
from .files import explicit_regex
from .quoting import is_quoted, reveal
from .vocabulary import pattern, words

RUN_VERBS = {
    **dict.fromkeys(("run", "execute", "invoke", "launch"), "run"),
    **dict.fromkeys(
        ("use", "call", "pass", "do", "set", "try", "add", "start", "open", "issue", "type"), "use"
    ),
}
"""After "run", an unknown word is taken for a program. After "use" it could be anything."""

_BEFORE = pattern(
    r"(?:(?:the|an?|any|every|all|each|bare|plain|raw|old|global|system|commands?|anything"
    r"|that (?:uses?|needs?|runs?)|using|involving|matching|like|with|via|through) )+"
)
_NOUNS = (
    r"(?:(?:(?:sub)?commands?|flags?|options?|cli|tool|script|binary|statements?|query|queries|calls?"
    r"|project|repo|shop|wrapper|target|task|anything|of any kind) ?)*"
)
# A whole program is not banned by "don't use git to store secrets", only by a purpose that is its usual one.
_ENDING = pattern(
    rf"{_NOUNS}(?:(?:to|for) (?:\w+ )?(?:install|search|find|manag|packag|dep(?:s|endenc)|librar|download"
    r"|format|lint|delet|remov|grep|container|add|everything|build|run).*|in (?:commits|scripts|commands))?"
)
_DESCRIBED = pattern(r"(?:the|that|our|any) (?:(?!(?:of|in|to|for|with|from|but)\b)[a-z-]+ ){1,2}(?=`)")
_WITH = pattern(r"(?:with|using) (?:the )?(\S+)(?: flag| option)? ?(.*)")
_ON = pattern(
    r"(?:on|against|into|to|from) (?:the )?(\S+)(?: folder| directory| namespace| host| server| database)?"
)
_FLAG_OF = pattern(r"(-\S+|`\S+`)(?: flag| option)? (?:with|on|to|in|for) (.+)")
_SQL = re.compile(
    r"(?i:(?:drop|alter) (?:table|database|schema|index)|delete from|truncate table)|DROP|TRUNCATE|DELETE"
    r"|UPDATE"
)
_SCRIPT = re.compile(
    r"(?:\.{1,2}/|[\w./~]*(?:bin|scripts?|tools)/)[\w./-]+|[\w./-]+\.(?:sh|py|js|ts|rb|ps1|bat)"
)
_NAMES_PROGRAM = re.compile(r"[a-z0-9_][\w.:+-]*")
_SETTING = re.compile(r"[A-Z_][A-Z0-9_]*=\S*")
_NAME = re.compile(r"[a-z][a-z0-9_+-]*")
_PLURAL = re.compile(r"(?!logs|images|routes|ps|ls|status)[a-z]+[^s]s")
_TOOL = pattern(r"(?:the )?(\S+) tools?")
_PLACEHOLDER = re.compile(r"<[\w .-]+>")
_TOOLS = (
    "execute_code",
    "delegate_task",
    "web_search",
    "web_extract",
    "send_message",
    "write_file",
    "image_generate",
    "cronjob",
)
_KEYWORDS = ("import", "from", "as", "except", "use", "using", "require", "new", "var", "let", "unsafe")
_MAKE_TARGETS = ("clean", "distclean", "deploy", "release", "install", "publish", "migrate")
_NICKNAMES = {
    "maven": "mvn",
    "homebrew": "brew",
    "ripgrep": "rg",
    "bundler": "bundle",
    "nose": "nosetests",
    "node.js": "node",
}
_GIT_VERBS = (
    "push",
    "commit",
    "commits",
    "pushes",
    "merge",
    "rebase",
    "reset",
    "clean",
    "checkout",
    "stash",
    "pull",
)


def is_program(word: str) -> bool:
    return word.lower() in words("programs")


def command_matches(phrase: str, verb: str, *, trusting: bool = False) -> list[Match]:
    """The matches for a phrase that follows `verb`. With `trusting`, any lower-case word can be a program."""
    name = reveal(found[1] if (found := _TOOL.fullmatch(phrase)) else phrase)
    if (
        name in _TOOLS
        or name.startswith("browser_")
        or (found and (name == "browser" or re.fullmatch(r"[a-z]+(?:_[a-z]+)+", name)))
    ):
        return [Match("tool", tools=("browser_*" if name == "browser" else name,))]
    phrase = phrase[found.end() :] if verb and (found := _DESCRIBED.match(phrase)) else phrase
    if found := _BEFORE.match(phrase):
        trusting = False if re.match("(?i)the|an?|all", phrase) else trusting
        verb = "use" if verb == "run" and re.match("(?i)the|any|all", phrase) else verb
        phrase = phrase[found.end() :]
    first, _, rest = phrase.partition(" ")
    if (regex := explicit_regex(first)) and _ENDING.fullmatch(rest):
        return [Match("regex", regex)]
    if (sql := _SQL.match(reveal(phrase))) and _ENDING.fullmatch(reveal(phrase)[sql.end() :].strip()):
        return [Match("sql", sql[0].upper())]
    line = command_line(phrase, verb, trusting=trusting)
    return [Match("command", line)] if line and is_command(line) else []


def command_line(phrase: str, verb: str, *, trusting: bool = False) -> str | None:
    if (found := _FLAG_OF.fullmatch(phrase)) and reveal(found[1]).startswith("-"):
        owner = _BEFORE.sub("", found[2], count=1) if _BEFORE.match(found[2]) else found[2]
        owner = f"git {re.sub('e?s$', '', owner)}" if owner in _GIT_VERBS else owner
        if line := command_line(owner, "use"):
            return f"{line} {reveal(found[1])}"
    tokens = phrase.split()
    count = next((at for at, token in enumerate(tokens) if _ends_command(tokens, at)), len(tokens))
    head, rest = [reveal(token) for token in tokens[:count]], " ".join(tokens[count:])
    if head and tokens[0].isupper() and is_program(tokens[0]):  # Shouted, flags and all.
        head = [word.lower() for word in head]
    if not head or not (start := _start(tokens[0], head, verb, trusting)):
        return None
    if len(head) == 2 and not is_quoted(tokens[1]) and _PLURAL.fullmatch(head[1]):
        return None  # "docker operations" describes commands, and is none.
    head[0] = start
    if (found := _WITH.fullmatch(rest)) and reveal(found[1]).startswith("-"):
        head, rest = [*head, reveal(found[1])], found[2]
    elif (found := _ON.fullmatch(rest)) and (
        head[0] in ("ssh", "scp") or re.search("[./~_-]", reveal(found[1]))
    ):
        head, rest = [*head, reveal(found[1])], ""
    elif pattern("with sudo|as root").fullmatch(rest):
        head, rest = ["sudo", *head], ""
    return _PLACEHOLDER.sub("?*", " ".join(head)).strip() if _ENDING.fullmatch(rest) else None


def _is_task(word: str) -> bool:
    """`build` and `dev` name scripts, which any number of programs can start."""
    return word in words("nouns") or word in words("verbs")


def _ends_command(tokens: list[str], at: int) -> bool:
    word = tokens[at].lower()
    if at and is_quoted(tokens[at - 1]) and not is_quoted(word) and not word.startswith("-"):
        return True
    if word == "all" and at and not tokens[at + 1 :]:  # `make all`
        return False
    return word in words("grammar") or (
        at > 0 and word in ("project", "repo", "shop", "script", "cli", "tool", "wrapper")
    )


def _start(token: str, head: list[str], verb: str, trusting: bool) -> str | None:
    """The command's first word as a pattern, or None if the words do not read as a command."""
    first = head[0].removeprefix("$ ")
    lower, program = first.lower(), first.partition(" ")[0]
    if len(head) == 2 and head[1].replace(".", "").isdigit() and lower not in ("chmod", "kill", "sleep"):
        return None  # A version, as in "Node 16".
    has_flag = any(word.startswith("-") for word in " ".join(head).split()[1:])
    if re.fullmatch("-[A-Za-z]{1,2}", first):
        return None  # A short flag means something else to each program.
    if re.match("--?[A-Za-z]", first):
        return f"{'git' if first == '--no-verify' else '*'} {first}"
    if _SETTING.fullmatch(first):
        return first if head[1:] else f"{first} *"
    if program in _GIT_VERBS and has_flag:
        return f"git {first}"
    if is_program(lower) and (lower not in words("everyday-programs") or verb or has_flag):
        return _NICKNAMES.get(lower, lower)
    if lower in words("everyday-programs"):
        is_prose = (
            len(head) > 1 and verb not in ("run", "use") and lower not in ("go", "gem", "mix", "pod", "fly")
        )
        is_prose = is_prose and not (lower == "make" and head[1] in _MAKE_TARGETS)
        return lower if has_flag or ((verb or len(head) > 1) and not is_prose) else None
    if is_quoted(token) and program in _KEYWORDS:
        return None
    if is_quoted(token):
        is_known = is_program(program) or program in words("everyday-programs") or _SETTING.match(program)
        is_run = verb == "run" and not _is_task(program)
        is_plausible = is_run or trusting or has_flag or (" " in first and _NAME.fullmatch(program))
        return (
            first
            if is_known
            or (_SCRIPT.fullmatch(program) and verb)
            or (verb == "run" and "/" in program)
            or (is_plausible and _NAMES_PROGRAM.fullmatch(program))
            else None
        )
    if _SCRIPT.fullmatch(first):
        return first if verb == "run" or (verb == "use" and len(head) == 1) else None
    is_name = _NAME.fullmatch(first) and not _is_task(first) and words("nouns").isdisjoint(head[1:])
    is_plain = not re.search("(?:ing|ed|ive|ous|ful|ly|al|[^s]s)$", first)
    return (
        first
        if is_name and (has_flag or (is_plain and (trusting or verb == "run") and len(head) <= 3))
        else None
    )
