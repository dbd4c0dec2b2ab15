"""The settings under `plugins.entries.upheld.settings.rulings`."""

from collections.abc import Mapping
from dataclasses import dataclass, field

_CHOICES: dict[str, tuple[str, ...]] = {
    "veto": ("enforce", "advisory"),
    "guard": ("scoped", "strict"),
    "scope": ("board", "profile"),
}
_SWITCHES = ("enabled", "judge", "remind", "restore")
NAMES = (*_SWITCHES, *_CHOICES)
_SWITCH_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Settings:
    enabled: bool = True
    veto: str = "enforce"
    guard: str = "scoped"
    scope: str = "board"
    judge: bool = True
    remind: bool = True
    restore: bool = True
    invalid: Mapping[str, str] = field(default_factory=dict)
    """A message for each setting whose value was not understood. That setting holds its default."""
    unknown: tuple[str, ...] = ()
    """A message for each name that is no setting. A newer version may know it, so only `doctor` complains."""

    @classmethod
    def parse(cls, values: object) -> "Settings":
        if values is None:
            return cls()
        if isinstance(values, bool):
            return cls(enabled=values)
        if not isinstance(values, Mapping):
            message = f"the setting `rulings` is {values!r}; it must be a mapping, such as {{veto: advisory}}"
            return cls(invalid=dict.fromkeys(_CHOICES, message))
        choices: dict[str, str] = {}
        switches: dict[str, bool] = {}
        invalid: dict[str, str] = {}
        for name, value in values.items():
            word = str(value).strip().lower()
            if value is None or name not in NAMES:
                continue
            if word in _CHOICES.get(name, ()):
                choices[name] = word
            elif name in _SWITCHES and word in _SWITCH_WORDS:
                switches[name] = _SWITCH_WORDS[word]
            else:
                allowed = " or ".join(_CHOICES.get(name, ("true", "false")))
                invalid[name] = f"the setting `rulings.{name}` is {value!r}; it must be {allowed}"
        unknown = tuple(f"there is no setting `rulings.{name}`" for name in values if name not in NAMES)
        return cls(**choices, **switches, invalid=invalid, unknown=unknown)  # type: ignore[arg-type]
