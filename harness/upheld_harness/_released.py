"""The paths under which the first release had the suites, such as `upheld_harness.match`.

Importing one gives the very module that is now in `upheld_harness.suites`.
"""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

_MOVED = ("backtest", "claims", "clients", "faults", "guards", "labelled", "match", "scenario")


class _ReleasedPaths:
    """An import finder and loader. One stub file for each old path would load its submodules twice."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        package, _dot, rest = name.partition(".")
        if package != __package__ or rest.partition(".")[0] not in _MOVED:
            return None
        return ModuleSpec(name, self)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        rest = module.__name__.partition(".")[2]
        sys.modules[module.__name__] = import_module(f"{__package__}.suites.{rest}")


def keep_released_paths() -> None:
    sys.meta_path.insert(0, _ReleasedPaths())
