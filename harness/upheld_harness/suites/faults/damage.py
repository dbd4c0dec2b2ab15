"""Damaging one stored file. The job must lose nothing, or name the file and keep it."""

import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from random import Random

from .store import Ack, BrokenPromise, Reading, Store, Trial, failed, lost

Harm = Callable[[bytes, Random], list[bytes]]
"""From a file's bytes to the damaged forms to try."""

_VERSION = re.compile(rb'("v":|^format: )\d+', re.MULTILINE)
_NOT_TEXT = bytes([*range(9), *range(0xF8, 0x100)])
_RANDOM_FORMS = 4


def truncated(data: bytes, random: Random) -> list[bytes]:
    """To nothing, by its last byte, by its last line, and at random."""
    ends = [0, len(data) - 1, data.rfind(b"\n", 0, -1) + 1]
    return [data[:end] for end in (*ends, *(int(len(data) * random.random()) for _ in range(_RANDOM_FORMS)))]


def garbled(data: bytes, random: Random) -> list[bytes]:
    """All zeros, all noise, another program's JSON, and with a few bytes overwritten."""
    forms = [bytes(len(data)), Random(random.random()).randbytes(len(data)), b'["some", "other", "file"]\n']
    for _ in range(_RANDOM_FORMS):
        at, noise = int(len(data) * random.random()), bytes(random.choices(_NOT_TEXT, k=8))
        forms.append(data[:at] + noise + data[at + len(noise) :])
    return forms


def newer(data: bytes, random: Random) -> list[bytes]:
    """None for a Markdown record, whose version is its library's."""
    return [_VERSION.sub(rb"\g<1>99", data)] if _VERSION.search(data) else []


def fill(store: Store, root: Path) -> list[Ack]:
    root.mkdir(exist_ok=True)
    store.prepare(root)
    return [ack for number in range(store.kinds) for ack in store.write(root, "first", number)]


def damages(harm: Harm, store: Store, scratch: Path, random: Random, limit: int | None) -> Iterator[Trial]:
    sound = scratch / "sound"
    acks = fill(store, sound)
    paths = sorted(path for pattern in store.files for path in sound.glob(pattern))
    forms = [(path, data) for path in paths for data in harm(path.read_bytes(), random)]
    for trial, (path, data) in enumerate(random.sample(forms, min(limit or len(forms), len(forms)))):
        root = Path(shutil.copytree(sound, scratch / f"damage{trial}"))
        name = path.relative_to(sound)
        try:
            yield _trial(store, root, root / name, data, acks)
        except Exception as error:
            yield failed(error, root, str(name))
        shutil.rmtree(root)


def _trial(store: Store, root: Path, path: Path, data: bytes, acks: list[Ack]) -> Trial:
    before = path.read_bytes()
    path.write_bytes(data)
    try:
        reading = store.read(root)
    except store.refusals as error:
        reading = Reading([], [str(error)])
    missing = lost(reading, acks)
    is_named = any(path.name in problem or str(path.parent) in problem for problem in reading.problems)
    if missing and not is_named:
        elsewhere = [fact for fact in missing if fact.split()[-1].encode() not in before]
        if store.shows_damage or elsewhere:
            raise BrokenPromise(f"lost without a message: {(elsewhere or missing)[0]}")
    later: list[Ack] = []
    # Some stores choose their file by the number, and others by the writer.
    for number, writer in enumerate(["next"] * store.kinds + ["first"] * store.kinds):
        with suppress(*store.refusals):
            for ack in store.write(root, writer, number):
                later.append(ack)  # One at a time, since the rest of the write may be refused.
    again = {ack.took for ack in later if ack.took and ack.limit == 1} & {ack.took for ack in acks}
    if again and store.shows_damage:  # A file that no longer reads as a record has given up its id.
        raise BrokenPromise(f"{min(again)} was given out again")
    # A file that can be made again from the others may be replaced.
    kept = any(data in each.read_bytes() for each in root.rglob("*") if each.is_file())
    if (missing or is_named) and not kept:
        raise BrokenPromise("a later write destroyed the damaged file")
    return Trial(unnoticed=bool(missing) and not is_named)
