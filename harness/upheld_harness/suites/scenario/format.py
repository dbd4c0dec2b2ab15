"""What a scenario file holds. `{{name}}` in any text of a step stands for a variable."""

import re
from pathlib import PurePosixPath
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, JsonValue, model_validator

Mode = Literal["enforce", "advisory", "no-plugin"]
MODES: tuple[Mode, ...] = get_args(Mode)
Status = Literal["triage", "todo", "scheduled", "ready", "running", "blocked", "review", "done", "archived"]
ACTIONS = ("card", "hermes", "run", "dispatch", "decompose", "chat")
HOME = "home"
"""The folder that every scenario has: the Hermes root."""
VARIABLE = re.compile(r"\{\{ *([\w-]+) *\}\}")


def inside(path: str) -> str:
    parsed = PurePosixPath(path)
    if parsed.is_absolute() or ".." in parsed.parts or not parsed.parts:
        raise ValueError(f"{path!r} should be a relative path that stays inside its folder")
    return path


def _compiles(pattern: str) -> str:
    try:
        re.compile(VARIABLE.sub("x", pattern))
    except (re.error, OverflowError) as error:
        raise ValueError(f"not a regular expression ({error})") from None
    return pattern


Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]*$", max_length=60)]
Modes = Annotated[list[Mode], Field(min_length=1)]
RelativePath = Annotated[str, AfterValidator(inside)]
Files = dict[RelativePath, str]
Pattern = Annotated[str, AfterValidator(_compiles)]
Phrases = Annotated[
    list[Annotated[str, Field(min_length=1)]], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)
]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, populate_by_name=True)

    def given(self, *fields: str) -> list[str]:
        return [field for field in fields if getattr(self, field) is not None]


class Text(Part):
    """Phrases that a text has and lacks, ignoring case and spacing. A bare string or list means `has`."""

    has: Phrases = []
    lacks: Phrases = []

    @model_validator(mode="before")
    @classmethod
    def _shorthand(cls, value: object) -> object:
        return {"has": value} if isinstance(value, str | list) else value

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if not (self.has or self.lacks):
            raise ValueError("needs a phrase under `has` or `lacks`")
        return self


class Expectation(Part):
    modes: Modes = list(MODES)
    scripted_only: bool = False
    """It depends on the script's own words or path, so a real model is not held to it."""
    with_tool: str | None = None
    """These checks hold only on a host that offers the model this tool."""
    without_tool: str | None = None
    card: Name | None = None
    """Default: the card that the step creates or dispatches."""

    status: Status | None = None
    question: Text | None = None
    """The reason of the card's latest block."""
    summary: Text | None = None
    comments: Text | None = None
    files: dict[RelativePath, Text | None] = {}
    """Files in the card's workspace, or else in the step's folder; null means that one must not exist."""
    home_files: dict[RelativePath, Text | None] = {}
    """The same, under the Hermes root."""

    turn: int | None = Field(None, ge=1)
    """Narrows `prompt` and `results` to one turn. Each message in the person's role starts one."""
    prompt: Text | None = None
    """The message that starts the turn, by default the first, with the context that plugins add."""
    veto: Text | None = None
    results: Text | None = None
    """Every tool result that the model received."""
    vetoes: int | None = Field(None, ge=0)
    reminders: int | None = Field(None, ge=0)
    side_calls: int | None = Field(None, ge=0)

    output: Text | None = None
    exit_code: int | None = None

    @property
    def needs(self) -> set[str]:
        """What the checks look at."""
        looks = {
            "card": self.given("status", "question", "summary", "comments"),
            "files": self.files,
            "model": self.given("prompt", "veto", "results", "vetoes", "reminders", "side_calls"),
            "command": self.given("output", "exit_code"),
            "home": self.home_files,
        }
        return {source for source, checks in looks.items() if checks}

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if not self.needs:
            raise ValueError("checks nothing")
        if self.turn and not self.given("prompt", "results"):
            raise ValueError("`turn` goes with `prompt` or `results`")
        return self


class Condition(Part):
    """Regular expressions over what the worker received. Their named groups become variables."""

    prompt: Pattern | None = None
    """A worker's first message, or the latest message of a chat."""
    result: Pattern | None = None
    """The latest tool result, as plain text."""
    tool: str | None = None
    """Not an expression: the name of a tool that the host offers."""

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if not self.given("prompt", "result", "tool"):
            raise ValueError("needs `prompt`, `result` or `tool`")
        return self


class Move(Part):
    """One reply of the scripted worker, or a choice between replies."""

    call: str | None = None
    args: dict[str, JsonValue] = {}
    say: str | None = None
    kill: Literal[True] | None = None
    """Kill the worker while it waits for this reply."""
    fail: int | None = Field(None, ge=400, le=599)
    """Answer this and every later request with an HTTP error."""
    when: Condition | None = None
    then: list["Move"] = []
    otherwise: list["Move"] = Field([], alias="else")

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if len(self.given("call", "say", "kill", "fail", "when")) != 1:
            raise ValueError("a move has exactly one of call, say, kill, fail and when")
        if self.args and self.call is None:
            raise ValueError("`args` goes with `call`")
        if bool(self.then or self.otherwise) != (self.when is not None):
            raise ValueError("`when` goes with `then` or `else`")
        return self


class Judge(Part):
    """The scripted answer to the plugin's side calls."""

    settles: str | None = None
    """The id of the ruling that settles the question."""
    reply: str | None = None
    """A literal reply instead."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if len(self.given("settles", "reply")) != 1:
            raise ValueError("needs exactly one of settles and reply")
        return self


class Card(Part):
    name: Name
    """Later steps use this name, and `{{name}}` is the card's id."""
    title: str = Field(min_length=1)
    body: str = ""
    assignee: Name = "default"
    tenant: str | None = Field(None, min_length=1)
    files: Files = {}
    """What the workspace starts with."""


class Step(Part):
    """At most one action, then checks. A step with checks gives one row."""

    name: Name | None = None
    modes: Modes = list(MODES)
    scripted_only: bool = False

    folder: Name | None = Field(None, alias="in")
    """Where a command or a chat starts, a new card's workspace, and where `files` are checked."""

    card: Card | None = None
    hermes: Annotated[list[str], Field(min_length=1)] | None = None
    run: str | None = Field(None, min_length=1)
    """Shell commands, to set something up or to look at it."""
    save: Name | None = None
    """The variable that takes the command's output."""
    dispatch: Name | None = None
    decompose: Name | None = None
    """A card in triage, for the gateway's decomposer to rewrite and release."""
    chat: Annotated[Phrases, Field(min_length=1, max_length=50)] | None = None
    """What the person types, line by line."""
    resume: bool = False
    """Go on with the latest session that was held in the same folder."""
    quiet: bool = False
    """`hermes chat -Q -q LINE` in place of the interactive, streaming chat."""
    script: list[Move] = []
    judge: Judge | None = None
    expect: Annotated[list[Expectation], BeforeValidator(lambda v: [v] if isinstance(v, dict) else v)] = []

    @property
    def subject(self) -> str | None:
        return self.card.name if self.card else self.dispatch or self.decompose

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        actions = self.given(*ACTIONS)
        if len(actions) > 1 or not (actions or self.expect):
            raise ValueError(
                "a step has one of card, hermes, run, dispatch, decompose and chat, or only expect"
            )
        if self.save and not (self.hermes or self.run):
            raise ValueError("`save` goes with `hermes` or `run`")
        if (self.script or self.judge) and not (self.dispatch or self.chat):
            raise ValueError("`script` and `judge` go with `dispatch` or `chat`")
        if (self.resume or self.quiet) and not self.chat:
            raise ValueError("`resume` and `quiet` go with `chat`")
        if self.quiet and self.chat and (len(self.chat) > 1 or self.chat[0].startswith("/")):
            raise ValueError("a quiet chat takes one line, and no slash command")
        if self.folder and self.dispatch:
            raise ValueError("`in` goes on the step that creates the card")
        return self

    @model_validator(mode="after")
    def _checkable(self) -> Self:
        if self.expect and not self.name:
            raise ValueError("a step with `expect` needs a `name` for its row")
        for expectation in self.expect:
            needs, card = expectation.needs, expectation.card or self.subject
            about_model = "model" in needs or expectation.given("with_tool", "without_tool")
            if about_model and not (self.dispatch or self.chat):
                raise ValueError("one of these checks needs a `dispatch` or `chat` step")
            if "command" in needs and not (self.hermes or self.run or self.chat):
                raise ValueError("one of these checks needs a `hermes`, `run` or `chat` step")
            if "card" in needs and not card:
                raise ValueError("say which `card` the checks are about")
            if "files" in needs and not (card or self.folder):
                raise ValueError("say which `card` holds these files, or which folder they are `in`")
        return self


class SharedSteps(Part):
    """A file that `steps_from` names."""

    version: Literal[1] = 1
    steps: list[Step] = Field(min_length=1, max_length=200)


class ScenarioFile(Part):
    version: Literal[1] = 1
    about: str = ""
    modes: Modes = list(MODES)
    scripted_only: bool = False
    gateway: bool = False
    """A running `hermes gateway` starts the workers, in place of `hermes kanban dispatch`."""
    profiles: list[Name] = []
    """Profiles besides `default`."""
    settings: dict[str, JsonValue] = {}
    """Plugin settings by dotted name."""
    vars: dict[Name, str] = {}
    folders: dict[Name, Files] = {}
    """Project folders with the files that they start with. `home` is the Hermes root."""
    steps: list[Step] = Field([], max_length=200)
    steps_from: str | None = None
    """A file of shared steps, beside this one or bundled."""

    @model_validator(mode="after")
    def _has_steps(self) -> Self:
        if bool(self.steps) == bool(self.steps_from):
            raise ValueError("needs either `steps` or `steps_from`")
        return self


class Scenario(ScenarioFile):
    """A loaded scenario, with any shared steps in place."""

    name: str
    digest: str
