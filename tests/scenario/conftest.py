import textwrap

import pytest


@pytest.fixture
def write(tmp_path):
    """Write a scenario file and return its path."""

    def write(text, name="mine.yaml"):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode())
        return path

    return write
