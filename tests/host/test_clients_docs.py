"""The examples in the manual are the real handlers' output. `REWRITE_DOCS=1 pytest` updates them."""

import json
import os
import re
import shutil
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace

from upheld.host.clients import tools
from upheld_harness.bundled import bundled

DOCS = Path(__file__).parents[2] / "docs"
EXAMPLE = re.compile(r"(<!-- example: (\S+) -->\n```\w+\n).*?(^```$)", re.DOTALL | re.MULTILINE)


def examples(host, library):
    def call(tool, **args):
        return json.dumps(host.call(f"engagements_{tool}", **args), indent=2, ensure_ascii=False)

    def typed(*lines):
        return "\n".join(f"> {line}\n{host.slash(line)}" for line in lines)

    rev = host.call("engagements_context", id="Larkspur")["data"]["rev"]
    op = {"op": "replace_line", "section": "Communication preferences", "match": "Mondays"}
    update = {"id": "larkspur-cycles", "base_rev": rev, "source": "call with Ines"}
    return {
        "project": (library / "Larkspur Cycles/Projects/Webshop.md").read_text().rstrip(),
        "banner": host.fire("pre_llm_call", user_message="Hello")["context"],
        "client": typed("/client", "/client Marchnd", "/client Marchand"),
        "doctor": typed("/engagements doctor").replace(str(library), "~/notebook"),
        "find": call("find", query="Tidewatr"),
        "update": call("update", **update, ops=[{**op, "text": "- A status note on Fridays"}]),
        "conflict": call("update", **update, ops=[{**op, "text": "- No status notes"}]),
    }


def test_the_examples_have_not_drifted(host, monkeypatch):
    library = shutil.copytree(bundled("fixtures") / "library", host.root / "plugin-data/engagements/library")
    for name in ("larkspur", "print-room"):
        (Path.home() / name).mkdir(parents=True)
    monkeypatch.setenv("TERMINAL_CWD", str(Path.home() / "larkspur"))
    monkeypatch.setattr(tools, "datetime", SimpleNamespace(now=lambda: datetime(2026, 5, 4, 12)))
    unused = examples(host, library)
    for page in sorted(DOCS.glob("clients*.md")):
        written = page.read_text(encoding="utf-8")
        fresh = EXAMPLE.sub(lambda found: f"{found[1]}{unused.pop(found[2])}\n{found[3]}", written)
        if os.environ.get("REWRITE_DOCS"):
            page.write_text(fresh, encoding="utf-8")
        else:
            assert written == fresh
    assert not unused
