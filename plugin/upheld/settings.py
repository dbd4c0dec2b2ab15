"""Declaring a job's settings, and reading what a user wrote under `plugins.entries.upheld.settings`."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

_Value = TypeVar("_Value", bool, int, str)

_SWITCH_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Setting(NamedTuple):
    name: str
    """Dots nest, as in `labels.client`."""
    default: bool | int | str
    about: str
    choices: tuple[str, ...]

    def read(self, value: object) -> bool | int | str:
        """Raises ValueError, saying what is allowed."""
        word = str(value).strip().lower()
        if isinstance(self.default, bool):
            if word not in _SWITCH_WORDS:
                raise ValueError("true or false")
            return _SWITCH_WORDS[word]
        if isinstance(self.default, int):
            if not (word.isascii() and word.isdigit() and len(word) < 10):
                raise ValueError("a whole number")
            return int(word)
        if self.choices:
            if word not in self.choices:
                raise ValueError(" or ".join(self.choices))
            return word
        if not isinstance(value, str):
            raise ValueError("text")
        return value.strip()


def setting(default: _Value, about: str, *choices: str, name: str = "") -> _Value:
    """A field of a job's settings. Its `name` is the field's, unless given."""
    return field(default=default, metadata={"setting": Setting(name, default, about, choices)})


@dataclass(frozen=True)
class JobSettings:
    job: ClassVar[str]

    enabled: bool = True
    invalid: Mapping[str, str] = field(default_factory=dict, kw_only=True)
    """A message for each setting whose value was not understood. That setting holds its default."""
    unknown: tuple[str, ...] = field(default=(), kw_only=True)
    """A message for each name that is no setting. A newer version may know it, so only `doctor` complains."""

    @classmethod
    @cache
    def declared(cls) -> dict[str, Setting]:
        """By the name of the field."""
        found = {each.name: each.metadata["setting"] for each in fields(cls) if each.metadata}
        return {name: each._replace(name=each.name or name) for name, each in found.items()}

    @classmethod
    def parse(cls, values: object) -> Self:
        if values is None:
            return cls()
        if isinstance(values, bool):
            values = {"enabled": values}
        if not isinstance(values, Mapping):
            message = f"the setting `{cls.job}` is {values!r}; it must be a mapping of settings to values"
            return cls(invalid={each.name: message for each in cls.declared().values()})
        given = dict(values)
        read: dict[str, Any] = {}
        invalid = {}
        for attribute, each in cls.declared().items():
            group, _, member = each.name.partition(".")
            if member and isinstance(given.get(group), Mapping):
                given |= {f"{group}.{key}": value for key, value in given.pop(group).items()}
            if (value := given.pop(each.name, None)) is not None:
                try:
                    read[attribute] = each.read(value)
                except ValueError as allowed:
                    invalid[each.name] = (
                        f"the setting `{cls.job}.{each.name}` is {value!r}; it must be {allowed}"
                    )
        unknown = tuple(f"there is no setting `{cls.job}.{name}`" for name in given)
        return cls(**read, invalid=invalid, unknown=unknown)
