import sys
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


class Ran(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def upheld(capsys, monkeypatch, tmp_path):
    """Run the `upheld` command in a scratch folder."""
    from upheld_harness.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*args):
        monkeypatch.setattr(sys, "argv", ["upheld", *map(str, args)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return Ran(stopped.value.code or 0, *capsys.readouterr())

    return run
