"""A YAML file that can say on which line each of its values is."""

import re
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from ...corpus.decoding import decode
from ...errors import InputError, describe

MAX_BYTES = 256 * 1024
MAX_DEPTH = 32
MAX_VALUES = 20_000

# Web pages and chats put these where YAML needs a plain space, and its error then points elsewhere.
_NO_BREAK_SPACE = re.compile(r"(?m)^ *(?:-|(?:- +)?[\w.-]+:)?\xa0")

M = TypeVar("M", bound=BaseModel)
Place = Sequence[str | int]


class Document:
    def __init__(self, path: Path) -> None:
        self.path = path
        text = self._read()
        try:
            self._limit_nesting(text)
            loader = yaml.SafeLoader(text)
            root = loader.get_single_node()
            if not isinstance(root, yaml.MappingNode):
                raise InputError("should hold a mapping: lines of `name: value`", path, 1)
            self._root = root
            self._inspect(root, 0, count(1), loader)
            self._data = loader.construct_document(root)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            if (space := _NO_BREAK_SPACE.search(text)) and (
                at := text.count("\n", 0, space.end()) + 1
            ) <= line:
                raise InputError("a no-break space stands where YAML needs a plain one", path, at) from None
            raise InputError(f"not valid YAML ({error.problem})", path, line) from None
        except yaml.reader.ReaderError as error:
            raise InputError(
                "holds a control character", path, text.count("\n", 0, error.position) + 1
            ) from None

    def parse(self, model: type[M]) -> M:
        try:
            return model.model_validate(self._data)
        except ValidationError as error:
            raise self.error(describe(error), error.errors()[0]["loc"]) from None

    def error(self, cause: str, place: Place) -> InputError:
        node: yaml.Node = self._root
        line = node.start_mark.line
        for part in place:
            if isinstance(node, yaml.MappingNode):
                for key, value in node.value:
                    if key.value == part:
                        node, line = value, key.start_mark.line
                        break
            elif isinstance(node, yaml.SequenceNode) and isinstance(part, int) and part < len(node.value):
                node = node.value[part]
                line = node.start_mark.line
        return InputError(cause, self.path, line + 1)

    def _read(self) -> str:
        if not self.path.is_file():
            raise InputError("not a file", self.path)
        with self.path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
        if len(raw) > MAX_BYTES:
            raise InputError(f"larger than {MAX_BYTES // 1024} KiB", self.path, raw.count(b"\n") + 1)
        return decode(raw, self.path)

    def _limit_nesting(self, text: str) -> None:
        """Done on events, before the recursive composer can overflow the stack."""
        depth = 0
        for event in yaml.parse(text, yaml.SafeLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH and event.start_mark:
                raise InputError(f"nested more than {MAX_DEPTH} deep", self.path, event.start_mark.line + 1)

    def _inspect(self, node: yaml.Node, depth: int, seen: Iterator[int], loader: yaml.SafeLoader) -> None:
        """Follows aliases, since a small file can expand to billions of values or contain itself."""
        if depth > MAX_DEPTH or next(seen) > MAX_VALUES:
            raise self._at(node, f"expands to more than {MAX_VALUES} values or {MAX_DEPTH} levels")
        if isinstance(node, yaml.ScalarNode):
            self._inspect_scalar(node, loader)
            return
        children = node.value
        if isinstance(node, yaml.MappingNode):
            keys = set()
            for key, _ in node.value:
                if not isinstance(key, yaml.ScalarNode):
                    raise self._at(key, "a key should be plain text (quote a value that starts with `{{`)")
                if key.value in keys:
                    raise self._at(key, f"`{key.value}` appears twice")
                keys.add(key.value)
            children = [child for pair in node.value for child in pair]
        for child in children:
            self._inspect(child, depth + 1, seen, loader)

    def _inspect_scalar(self, node: yaml.ScalarNode, loader: yaml.SafeLoader) -> None:
        if any(letter == "\0" or "\ud800" <= letter <= "\udfff" for letter in node.value):
            raise self._at(node, "holds a character that cannot be passed to a command")
        if not node.tag.endswith(":merge"):
            try:
                loader.construct_object(node)
            except (ValueError, KeyError, AttributeError, IndexError):
                raise self._at(node, "not a valid number, date or boolean; quote it if it is text") from None

    def _at(self, node: yaml.Node, cause: str) -> InputError:
        return InputError(cause, self.path, node.start_mark.line + 1)
