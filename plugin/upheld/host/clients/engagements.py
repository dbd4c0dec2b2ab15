"""`hermes engagements` and `/engagements`. Exit codes: 0 done, 1 doctor found an error, 2 refused."""

import argparse
import io
import json
import os
import sys
from contextlib import redirect_stdout
from pathlib import Path

from ...clients.doctor import examine
from ...clients.errors import NotebookError
from ...clients.library import Library
from ...clients.settings import Settings
from ...clients.views import View, overview, record_view
from ...storage import StoreError
from ...text import one_line, printable
from ..hermes import Hermes, is_unattended
from .job import Clients
from .place import locate, read_settings

_FAILURES = (NotebookError, StoreError, OSError)


def run(job: Clients, args: argparse.Namespace) -> int:
    try:
        if args.engagements_command == "init":
            text, code = _init(job, args.root), 0
        else:
            text, code = _read(job.hermes, args)
    except _FAILURES as error:
        print(printable(str(error)), file=sys.stderr)
        return 2
    encoding = sys.stdout.encoding or "utf-8"  # A Windows pipe cannot carry every name.
    print(printable(text).encode(encoding, "backslashreplace").decode(encoding))
    return code


def slash(hermes: Hermes, raw_args: str) -> str:
    command, _, rest = raw_args.strip().partition(" ")
    command, rest = command.lower(), rest.strip()
    if not (
        rest if command == "show" else (command, rest) in (("doctor", ""), ("list", ""), ("list", "--all"))
    ):
        return "Usage: /engagements doctor | list [--all] | show ID"
    args = argparse.Namespace(engagements_command=command, id=rest, all=bool(rest), json=False)
    try:
        return printable(_read(hermes, args)[0])
    except _FAILURES as error:
        return printable(str(error))


def listing(library: Library, settings: Settings, *, everything: bool = False) -> str:
    view = _listed(library, everything)
    projects: dict[str, list[str]] = {}
    for project in view["projects"]:
        projects.setdefault(project["client"], []).append(f"  - {_row(project)}")
    lines = []
    for client in view["clients"]:
        lines += [f"- {_row(client)}", *projects.pop(client["id"], ())]
    for client, rows in projects.items():  # Active work for a client that is not.
        lines += [f"- ({client})", *rows]
    title = f"{settings.label('client')} and {settings.label('project').lower()} records"
    lines.insert(0, f"{title}{'' if everything else ' that are active'}:{'' if lines else ' none'}")
    for file in view["unlisted"]:
        place = ":".join(str(part) for part in (file["path"], file["line"]) if part)
        lines.append(one_line(f"Not listed: {place}: {file['reason']}"))
    return "\n".join(lines)


def _listed(library: Library, everything: bool) -> View:
    view = overview(library)
    for kind in ("clients", "projects"):
        view[kind] = [record for record in view[kind] if everything or record["status"] == "active"]
    return view


def _row(record: View) -> str:
    status = "" if record["status"] == "active" else f" [{record['status']}]"
    return one_line(f"{record['name']} ({record['id']}){status}")


def _read(hermes: Hermes, args: argparse.Namespace) -> tuple[str, int]:
    place = locate(hermes)
    # Before the first record, there is nothing to list and nothing wrong.
    library = Library(place.root, Path.home()) if place.is_unmade() else place.library()
    if args.engagements_command == "doctor":
        report = examine(library)
        return json.dumps(report.as_json(), indent=2) if args.json else report.text(), int(report.errors > 0)
    if args.engagements_command == "show":
        view = record_view(library, args.id)
        return json.dumps(view, indent=2) if args.json else _shown(view, place.settings), 0
    if args.json:
        return json.dumps(_listed(library, args.all), indent=2), 0
    return listing(library, place.settings, everything=args.all), 0


def _shown(view: View, settings: Settings) -> str:
    facts = {
        "path": view["path"],
        "rev": view["rev"],
        settings.label("client").lower(): view["client"],
        "aliases": ", ".join(view["aliases"]),
        "status": view["status"],
        "updated": view["updated"],
    }
    lines = [f"{view['name']} ({view['id']}, {settings.label(view['kind']).lower()})"]
    lines += [f"{name}: {value}" for name, value in facts.items() if value]
    lines += [f"location: {each['location']} ({each['state']})" for each in view["locations"]]
    lines += [f"{settings.label('project').lower()}: {_row(each)}" for each in view["projects"]]
    for section in view["sections"]:
        lines += ["", *filter(None, (section["title"] and f"## {section['title']}", section["text"]))]
    return "\n".join(lines)


def _init(job: Clients, written: str | None) -> str:
    if is_unattended():
        raise NotebookError("invalid_op", "Only a person can choose the library; a worker cannot.")
    if written is not None and not written.strip():
        raise NotebookError("invalid_op", "--root is empty; give the library's folder.")
    root = Path(os.path.abspath(os.path.expanduser(written))) if written else locate(job.hermes).root  # noqa: PTH100, PTH111
    if root.exists() and not root.is_dir():
        raise NotebookError("invalid_op", f"{root} is a file; give a folder.")
    library = Library(root, Path.home())
    made = library.initialise()
    if written:
        _save(job, root)
    job.changed()
    records = len(library.catalog().entries)
    return f"{'Created' if made else 'Joined'} the library at {root}. Records: {records}."


def _save(job: Clients, root: Path) -> None:
    said = io.StringIO()
    try:
        with redirect_stdout(said):
            job.save_root(root)
    except (PermissionError, SystemExit) as error:  # A managed installation refuses in either way.
        said.write(str(error))
    if read_settings(job.hermes).library_root != str(root):
        message = f"{root} is a library now, but the setting `clients.library_root` could not be saved."
        raise NotebookError("io_error", f"{message} {one_line(said.getvalue())}")
