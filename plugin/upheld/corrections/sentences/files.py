"""Files, and text inside files, as people name them."""

import re

from ..rule import Check
from .quoting import is_quoted, reveal
from .vocabulary import look_up, pattern, words

LIST = pattern(r",? (?:or|nor|and) |, ")

_FOLDER = r"(?:folders?|director(?:y|ies)|dirs?|tree|package|module)"
_BEFORE = pattern(
    r"(?:(?:any|all|every|each|no|none)(?: of)?|the|an?|my|our|your|this|that|those|these"
    r"|generated|real|new|root)\s+(?!(?:folder|dir|directory)$)"
    r"|(?P<inside>(?:(?:anything|everything|nothing|files?|code|stuff|things|contents?|what is) )?"
    rf"(?:in|inside|under|within|below|beneath|of|from)\s+|(?:files?|{_FOLDER}) (?:called |named "
    r"|matching )?(?=\S*[./*`]))"
)
_AFTER = pattern(rf" (?:(?P<folder>{_FOLDER})|files?|contents?|config|script)$")
_ENDING = pattern(r"(?:(?:files?|anything) )?(?:ending (?:in|with)|with extension) (\S+)")
_KIND_IN_FOLDER = pattern(r"(.+?) (?:in|inside|under|within) (.+)")
_LOOKS_LIKE_PATH = re.compile(
    r"[\w~$*.\[\]{},@+/\\:-]*[./*_\\][\w~$*.\[\]{},@+/\\:-]*|[A-Z]\w+file|[A-Z]{5,}"
)
_USUAL_FOLDERS = ("vendor", "dist", "src", "lib", "docs", "infra", "build", "fixtures", "app", "migrations")
_DOT_FILES = pattern(r"\.(?:env|git.*|.*rc|.*ignore|.*config|htaccess|ds_store)")
_ANYWHERE = pattern(r"(?:(?:the|our|my|any|your|committed|source) )*(?:code|codebase|files?|sources?)")
_PROSE_FILES = ("*.md", "*.rst", "*.txt")
_TEXT_BEFORE = pattern(
    r"(?:(?:any|an?|the|stray|leftover|debug|raw|bare|new|more|words?|strings?|text|calls? to) )+(?=\S)"
)
_TEXT_AFTER = pattern(
    r" (?:calls?|statements?|comments?|lines?|keywords?|types?|tags?|macros?|imports?|annotations?"
    r"|directives?|functions?)$"
)
_LOOKS_LIKE_CODE = re.compile(r"[^\w\s'-]|_|^[a-z]+[A-Z]|^[A-Z]{3,}$|^(?:debugger|localhost)$")
_DESCRIPTION = pattern(r"\b(?:hard-?coded|code|logic|data|information|business|anything|content|language)\b")
# Text that does harm only where it runs, unlike a TODO or a linter's directive.
_CALL = re.compile(r"^[\w.]+!?\(|^console\.\w+|^\w+!$|^as any$")
# With no file named, these could as well be a path, a list, a flag, a package or an ordinary word.
_NOT_PLAINLY_TEXT = re.compile(
    r"-.*|[\w~.-]*/[\w./ -]*"
    r"|(?!\w+-(?:disable|ignore)|(?:var|enum|eval|goto|debugger|noqa)$)(?:[a-z]+|[A-Za-z]+(?:-[A-Za-z]+)+:?)"
)
_NO_FOLDERS_NAME = ("root", "home", "current", "working", "parent", "project", "top-level", "same", "other")
# A name, the start of a call or a few words. Longer code, such as `Optional[str]`, is an example of a kind.
_ONE_SPELLING = re.compile(r"[^\s()\[\]{}]+(?: [\w*:@.-]+){0,2}(?:\(\)?)?")
# With no file named, a ban on these is as much about replies and commit messages.
_TYPOGRAPHY = pattern("emoji|dash")
_ONE_WORD = re.compile(r"\w+")


def globs(phrase: str, *, certain: bool = False) -> list[str]:
    """What a phrase such as `anything under vendor/` names. With `certain`, any one word is a name."""
    while not (known := look_up("files", phrase)) and (found := _BEFORE.match(phrase)):
        phrase, certain = (
            phrase[found.end() :],
            certain or bool(found["inside"] and len(found["inside"].split()) > 1),
        )
    if known:
        return known
    if found := _ENDING.fullmatch(phrase):
        return ["*" + reveal(found[1]).lstrip("*")]
    if found := _KIND_IN_FOLDER.fullmatch(phrase):
        kinds, folders = globs(found[1]), globs(found[2], certain=True)
        if any(re.search(r"\w\.\w+$", folder) for folder in folders):
            return []  # A part of a file, as in "`version` in package.json".
        return [
            f"{folder.rstrip('/')}/**/{kind}" if kind not in folder else folder
            for folder in folders
            for kind in kinds
        ]
    after = _AFTER.search(phrase)
    name = phrase[: after.start()] if after else phrase
    if " " in name or not name:
        return []
    if not (plain := reveal(name)).strip(".") or name.lower() in _NO_FOLDERS_NAME:
        return []
    if after and after[0].lower() == " files" and plain == ".env":
        return [".env", ".env.*"]
    if after and after[0].lower().startswith(" file") and not _DOT_FILES.fullmatch(plain):
        if re.fullmatch(r"\.[\w.]+", plain):
            return [f"*{plain}"]
        if plain.isalnum() and after[0].endswith("s"):
            return [f"*.{plain.lower()}"] if plain.lower() in words("extensions") else []
    if plain[:1] == "." and plain[1:] in (*words("extensions"), "py", "js", "ts", "go", "yml", "yaml", "css"):
        return [f"*{plain}"]
    is_name = certain or bool(after and after["folder"]) or plain in _USUAL_FOLDERS
    if is_quoted(name):
        if "/" not in plain and re.search(r"[\[(<=@:!]", plain):
            return []  # Code, such as `List[int]`.
        return [plain] if " " not in plain or "." in plain.rpartition(" ")[2][1:] else []
    return (
        [plain]
        if _LOOKS_LIKE_PATH.fullmatch(plain) or (is_name and plain.lower() not in words("grammar"))
        else []
    )


def all_globs(phrase: str) -> list[str]:
    """The same for a list, all of which must be understood."""
    found = [globs(item) for item in LIST.split(phrase)]
    return [glob for each in found for glob in each] if all(found) else []


def content_checks(texts: str, places: str, *, required: bool = False) -> list[Check]:
    """Checks that the files in `places`, or all code if it is empty, do not hold the `texts`."""
    anywhere = not places or bool(_ANYWHERE.fullmatch(places))
    where = [""] if anywhere else all_globs(places)
    checks = []
    for item in LIST.split(texts):
        if regex := _text_regex(item, loosely=not anywhere):
            label, spare = reveal(item), _PROSE_FILES if anywhere else ()
            banned, wanted = ("", regex) if required else (regex, "")
            is_code = not required and bool(_CALL.search(label) or label in ("var", "enum"))
            checks += [
                Check(glob, banned, wanted, spare=spare, label=label, code_only=is_code) for glob in where
            ]
        else:
            return []
    return checks


def explicit_regex(word: str) -> str | None:
    """The inside of `/.../`."""
    found = re.fullmatch(r"/(.+)/(i?)", reveal(word))
    return ("(?i)" if found[2] else "") + found[1] if found else None


def _text_regex(phrase: str, *, loosely: bool) -> str | None:
    bare = phrase[found.end() :] if (found := _TEXT_BEFORE.match(phrase)) else phrase
    name = _TEXT_AFTER.sub("", bare)
    if (
        known := look_up("content", reveal(phrase))
        or look_up("content", reveal(bare))
        or look_up("content", reveal(name))
    ):
        return known[0] if loosely or not _TYPOGRAPHY.search(phrase) else None
    if regex := explicit_regex(name):
        return regex
    if "`" in name and (not is_quoted(name) or ", " in reveal(name)):
        return None  # A quotation with words around it describes text, and a list in one has many orders.
    text = reveal(name)
    if not _ONE_SPELLING.fullmatch(text):
        return None
    if not loosely and (text.partition(" ")[0] in words("programs") or _NOT_PLAINLY_TEXT.fullmatch(text)):
        return None
    is_named = name != bare or pattern("word|string").search(phrase[: len(phrase) - len(bare)])
    is_short = len(text.split()) <= 3 and words("grammar").isdisjoint(
        text.lower().split()[1:] or [text.lower()]
    )
    is_code = is_short and _LOOKS_LIKE_CODE.search(text)
    # A plural, such as "secrets" or "magic numbers", describes text and does not spell it.
    is_literal = loosely and is_short and (is_named or not (text.endswith("s") or _DESCRIPTION.search(text)))
    if not (is_quoted(name) or is_code or is_literal):
        return None
    # `print()` stands for any call of it.
    body = r"\s*\(" if text.endswith("()") else ""
    body = r"\s+".join(map(re.escape, text.removesuffix("()").split())) + body
    start, end = (r"\b" if _ONE_WORD.match(char) else "" for char in (text[0], text[-1]))
    return start + body + end
