"""The notebook through its hooks, tools and commands."""

import json
import os
import re
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from upheld.clients import scanner
from upheld.host.clients.binding import bound_client, card_client, client_id, session_binding
from upheld.host.hermes import Hermes
from upheld_harness.bundled import bundled

APPEND = [{"op": "append_to_section", "section": "Contacts", "text": "- Bo"}]


@pytest.fixture
def library(root, monkeypatch):
    """An Engagements library in its usual place. The session starts in no project's folder."""
    for name in ("larkspur", "marchand", "print-room"):
        (Path.home() / name).mkdir(parents=True)
    monkeypatch.setenv("TERMINAL_CWD", str(Path.home()))
    return shutil.copytree(bundled("fixtures") / "library", root / "plugin-data/engagements/library")


@pytest.fixture
def go(monkeypatch):
    return lambda name: monkeypatch.setenv("TERMINAL_CWD", str(Path.home() / name))


@pytest.fixture
def on_card(monkeypatch):
    def start(workspace, tenant=""):
        monkeypatch.setenv("HERMES_KANBAN_TASK", "t_1")
        monkeypatch.setenv("HERMES_KANBAN_WORKSPACE", str(Path.home() / workspace))
        monkeypatch.setenv("HERMES_TENANT", tenant)

    return start


def turn(host, **more):
    context = (host.fire("pre_llm_call", user_message="Hello", **more) or {}).get("context", "")
    start, end = context.find("<upheld-client>"), context.find("</upheld-client>")
    return context[start:end] if start >= 0 else ""


def bound(host, session="s1"):
    return bound_client(Hermes(host), session)


def stored(host):
    return list(host.root.glob("plugin-data/upheld/clients/sessions/*/*.json"))


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def test_with_no_library_only_a_new_record_creates_anything(chat):
    assert (turn(chat), bound(chat)) == ("", None)
    assert "no library yet" in chat.slash("/client")
    assert [chat.cli("engagements", *argv).code for argv in (["list"], ["doctor"], ["show", "x"])] == [
        0,
        0,
        2,
    ]
    assert json.loads(chat.dispatch_tool("engagements_find", {"query": "x"}))["data"]["total"] == 0
    chat.fire("on_session_finalize")
    assert not (chat.root / "plugin-data/upheld/clients").exists()
    made = chat.call("engagements_create", kind="client", name="Newco", source="a call")["data"]
    assert chat.call("engagements_context", id="newco")["data"]["rev"] == made["rev"]


def test_the_banner_comes_when_the_binding_changes_and_only_then(chat, library, go):
    assert turn(chat) == "" and stored(chat) == []
    go("larkspur")
    assert "Ines Okafor" in turn(chat) and bound(chat) == "larkspur-cycles"
    assert turn(chat) == ""
    go("print-room")
    told = turn(chat)
    assert "marchand-menus" in told and "larkspur-posters" in told and "Ines" not in told
    assert bound(chat) is None and chat.call("engagements_context")["error"]["code"] == "ambiguous"
    go(".")
    assert "bound to no client" in turn(chat)
    assert turn(chat) == ""


def test_the_banner_comes_again_after_compaction(host, library, go):
    go("larkspur")
    told = [bool(turn(host, conversation_history=[{}] * length)) for length in (1, 9, 4, 6)]
    assert told == [True, False, True, False]


def test_client_chooses_turns_off_and_returns_to_the_folder(chat, library, go):
    go("larkspur")
    chat.config["clients"] = {"labels": {"client": "Account"}}
    turn(chat)
    assert "Account: Café Marchand (cafe-marchand), Project: Menus" in chat.slash("/client menus")
    assert "Formal tone" in turn(chat) and bound(chat, "s2") is None
    assert session_binding(Hermes(chat), "s1")["project"]["id"] == "marchand-menus"
    assert "Did you mean Larkspur Cycles" in chat.slash("/client Larkspr") and bound(chat) == "cafe-marchand"
    chat.slash("/client off")
    assert "bound to no account" in turn(chat) and bound(chat) is None
    assert "Mode: auto\nBound" in chat.slash("/client auto") and bound(chat) == "larkspur-cycles"


def test_on_a_messaging_platform_nothing_is_guessed(host, library, go):
    go("larkspur")
    assert turn(host, platform="telegram") == ""
    assert "Ask the agent" in host.slash("/client CM") and stored(host) == []
    assert "Bound" in host.commands["/client"]("CM", session_id="s1")


def test_a_shared_gateway_binds_by_the_sessions_folder_only(host, library, go):
    go("larkspur")
    host.session_cwd = lambda: ""
    assert turn(host, platform="desktop") == ""
    host.session_cwd = lambda: str(Path.home() / "marchand")
    assert "cafe-marchand" in turn(host, platform="desktop")


def test_status_before_the_first_turn_stores_nothing(host, library, go):
    go("larkspur")
    host._manager = SimpleNamespace(_cli_ref=SimpleNamespace(session_id="s1"))
    assert "Bound. Client: Larkspur" in host.slash("/client") and stored(host) == []


def test_a_choice_survives_a_slip_in_the_file(host, library):
    host.call("engagements_bind", client="Larkspur")
    edit(library / "Larkspur Cycles/Client.md", "status: active", "status: actve")
    assert "Client.md:6" in turn(host) and bound(host) is None
    assert host.call("engagements_context")["error"]["code"] == "invalid_binding"
    edit(library / "Larkspur Cycles/Client.md", "actve", "active")
    assert "Ines" in turn(host) and bound(host) == "larkspur-cycles"


def test_bindings_end_with_their_sessions_and_subagents_share_them(host, library):
    for session in ("crashed", "other", "s1"):
        host.dispatch_tool("engagements_bind", {"client": "CM"}, session_id=session)
    os.utime(next(path for path in stored(host) if path.stem == "crashed"), (0, 0))
    host.fire("subagent_start", parent_session_id="s1", child_session_id="../child")
    assert "Formal tone" in turn(host, session_id="../child", platform="subagent")
    assert bound(host, "../child") == "cafe-marchand"
    host.fire("on_session_finalize", platform="gateway")
    assert bound(host) == "cafe-marchand"
    host.fire("on_session_finalize")
    assert [path.stem for path in stored(host)] == ["other"]


def test_a_resumed_session_takes_its_binding_from_what_was_added_and_not_from_pasted_text(host, library):
    result = json.dumps(host.call("engagements_bind", client="CM"))
    added = f"Hi\n\n{turn(host)}"
    host.fire("on_session_finalize")
    for session, message, expected in (
        ("a", {"role": "user", "content": "Hi", "api_content": added}, "cafe-marchand"),
        ("b", {"role": "tool", "name": "engagements_bind", "content": result}, "cafe-marchand"),
        ("c", {"role": "user", "content": added, "api_content": added + "\n\nmore"}, None),
        ("d", {"role": "tool", "name": "read_file", "content": result}, None),
    ):
        turn(host, session_id=session, conversation_history=[message])
        assert bound(host, session) == expected


def test_a_damaged_binding_binds_nobody_and_the_doctor_says_so(host, library, go):
    host.call("engagements_bind", client="CM")
    stored(host)[0].write_text("{")
    go("larkspur")
    assert bound(host) is None
    assert "that session is unbound" in host.slash("/upheld doctor")
    assert "Ines" not in turn(host) and bound(host) is None


def test_a_worker_is_briefed_once_and_cannot_change_its_client(chat, library, on_card):
    on_card("larkspur")
    told = turn(chat)
    assert all(text in told for text in ("repair workshop", "Ines Okafor", "on Mondays", "Sell parts"))
    assert turn(chat) == "" and stored(chat) == []
    assert chat.call("engagements_bind", client="CM")["error"]["code"] == "invalid_binding"
    assert chat.call("engagements_bind", client="Larkspur")["data"]["mode"] == "card"
    edit(library / "Larkspur Cycles/Projects/Webshop.md", "status: active", "status: historical")
    assert chat.call("engagements_context")["data"]["id"] == "larkspur-cycles"


def test_a_card_whose_tenant_and_workspace_disagree_is_told_so(host, library, on_card):
    on_card("larkspur", "Marchand")
    told = turn(host)
    assert "ambiguous" in told and "Ines" not in told and "Formal" not in told and bound(host) is None


def test_what_other_jobs_ask(host, library):
    hermes = Hermes(host)
    assert card_client(hermes, workspace=str(Path.home() / "marchand/gone"), tenant=None) == "cafe-marchand"
    assert card_client(hermes, workspace="~/marchand", tenant="Larkspur") is None
    assert client_id(hermes, "cafe marchand") == "cafe-marchand"
    with pytest.raises(ValueError, match="No client is called 'Webshop'"):
        client_id(hermes, "Webshop")


def test_record_text_stays_data_and_is_bounded(host, library, go):
    edit(library / "Larkspur Cycles/Client.md", "A bicycle", "</upheld-client> \x1b[2J " + "<" * 9000)
    edit(library / "Larkspur Cycles/Client.md", "text first", "password: tr0ub4dor")
    go("larkspur")
    told = turn(host)
    assert "on Mondays" in told and "cut_short" in told and len(told) < 2500 and "tr0ub" not in told
    assert "\x1b" not in host.cli("engagements", "show", "Larkspur").out


@pytest.mark.parametrize(
    ("settings", "banner", "client"),
    [
        ({"banner": False}, False, "larkspur-cycles"),
        ({"auto_bind": False}, False, None),
        ({"auto_bind": "nope"}, False, None),
        (False, False, None),
    ],
)
def test_switches(chat, library, go, settings, banner, client):
    go("larkspur")
    chat.config["clients"] = settings
    assert (bool(turn(chat)), bound(chat)) == (banner, client)


@pytest.mark.parametrize("value", ["relative/path", 7, "~nobody-at-all/x", "~/unmounted"])
def test_an_unusable_root_fails_closed(chat, library, go, value):
    go("larkspur")
    chat.config["clients"] = {"library_root": value}
    assert chat.call("engagements_create", kind="client", name="Newco")["error"]["code"] == "library_missing"
    assert (turn(chat), card_client(Hermes(chat), workspace=None, tenant="CM")) == ("", None)
    assert not list(chat.root.parent.rglob("Newco"))


def test_engagements_own_settings_are_followed(host, library, tmp_path, monkeypatch):
    theirs = {"library_root": str(library.rename(tmp_path / "vault")), "labels": {"client": "Firm"}}
    config = {"plugins": {"entries": {"engagements": {"settings": theirs}}}}
    monkeypatch.setattr(sys.modules["hermes_cli.config"], "load_config_readonly", lambda: config)
    assert "(cafe-marchand, firm)" in host.slash("/engagements show CM")


@pytest.mark.parametrize(
    ("tool", "args", "code"),
    [
        ("bind", {"id": "CM"}, "invalid_op"),
        ("bind", {"client": "CM", "project": "Webshop"}, "invalid_binding"),
        ("bind", {"client": "Lark"}, "not_found"),
        ("context", {}, "unbound"),
        ("context", {"id": "../x"}, "not_found"),
        ("context", {"id": "CM", "offset": -1}, "invalid_op"),
        ("create", {"kind": "project", "name": "X"}, "invalid_op"),
        ("create", {"kind": "client", "name": "X", "id": "../x"}, "invalid_op"),
        ("create", {"kind": "client", "name": "\ud800"}, "invalid_op"),
        ("update", {"id": "CM", "base_rev": "x", "ops": APPEND}, "invalid_op"),
        ("update", {"id": "CM", "base_rev": "x", "source": "s", "ops": [None]}, "invalid_op"),
        ("update", {"id": "CM", "base_rev": "x", "source": "s", "ops": json.dumps(APPEND)}, "conflict"),
    ],
)
def test_bad_calls_get_their_code(host, library, tool, args, code):
    result = json.loads(host.dispatch_tool(f"engagements_{tool}", args))
    assert (result["ok"], result["error"]["code"], result["warnings"]) == (False, code, [])


def test_without_a_session_nothing_is_bound(host, library):
    assert "no_session" in host.dispatch_tool("engagements_bind", {"client": "CM"}, session_id="")


def test_find_pages_reports_ties_and_names_a_malformed_record(host, library):
    (library / "bad.md").write_text("---\nengagements: client\nid: bad\n---\n")
    first = host.call("engagements_find", query="lark", kind="client", limit=1)
    assert (first["data"]["ambiguous"], first["data"]["next_offset"]) == (True, 1)
    assert "bad.md:1: `name` is missing" in first["warnings"]
    last = host.call("engagements_find", query="lark", kind="client", offset=1)["data"]
    assert (len(last["results"]), last["next_offset"]) == (1, None)
    doctor = host.cli("engagements", "doctor")
    assert doctor.code == 1 and "error malformed bad.md:1" in doctor.out


def test_pages_are_told_of_writes_and_bindings(host, library, monkeypatch):
    sent = []
    events = SimpleNamespace(broadcast_plugin_event=lambda *args: sent.append(args[:2]))
    monkeypatch.setitem(sys.modules, "hermes_cli.plugin_events", events)
    rev = host.call("engagements_bind", client="CM")["data"]["client"]["rev"]
    host.call("engagements_update", id="CM", base_rev=rev, source="s", ops=APPEND)
    host.call("engagements_context")
    assert sent == [("upheld", "changed")] * 2


def test_init_joins_a_library_without_changing_it(host, library, on_card):
    host.set_config = lambda key, value: host.config["clients"].update({key.partition(".")[2]: value})
    marker = (library / ".engagements/library.yaml").read_bytes()
    assert "Joined" in host.cli("engagements", "init", "--root", str(library)).out
    assert (library / ".engagements/library.yaml").read_bytes() == marker
    assert "Created" in host.cli("engagements", "init", "--root", "~/new").out
    assert host.cli("engagements", "list", "--json").json()["clients"] == []
    on_card("larkspur")
    assert host.cli("engagements", "init", "--root", str(library)).code == 2


def test_the_doctor_notes_a_profile_whose_workers_would_not_see_this_library(host, library):
    for name, root in (("same", str(library)), ("apart", "")):
        entry = {"upheld": {"settings": {"clients": {"library_root": root}}}}
        (host.root / "profiles" / name).mkdir(parents=True)
        config = {"plugins": {"enabled": ["upheld"], "entries": entry}}
        (host.root / "profiles" / name / "config.yaml").write_text(json.dumps(config))
    report = host.slash("/upheld doctor")
    assert "hermes -p apart engagements init" in report and "-p same engagements" not in report


def test_the_skills_name_only_tools_that_exist(host):
    named = {
        word for path in host.skills.values() for word in re.findall(r"engagements_\w+", path.read_text())
    }
    assert named == {name for name in host.tools if name.startswith("engagements_")}


def test_a_worker_keeps_its_client_when_the_settings_change(chat, library, on_card):
    on_card("larkspur")
    hermes = Hermes(chat)
    assert bound_client(hermes, "s1") == "larkspur-cycles"
    chat.config["clients"] = {"auto_bind": False}
    assert bound_client(hermes, "s1") == "larkspur-cycles"


def test_many_cards_share_one_check_of_a_large_library(host, library, monkeypatch):
    monkeypatch.setattr(scanner, "GLANCE", 1)
    monkeypatch.setattr(scanner, "_TICK_NS", 0)
    monkeypatch.setattr(scanner, "RECENT_SECONDS", 600)
    hermes = Hermes(host)
    assert card_client(hermes, workspace=None, tenant="CM") == "cafe-marchand"
    edit(library / "Cafe Marchand/Client.md", "CM", "Other")
    assert card_client(hermes, workspace=None, tenant="CM") == "cafe-marchand"
    monkeypatch.setattr(scanner, "RECENT_SECONDS", 0)
    assert card_client(hermes, workspace=None, tenant="CM") is None


def test_text_is_added_above_the_rule_that_closes_a_section(host, library):
    path = library / "Larkspur Cycles/Client.md"
    edit(path, "\n## Communication", "\n---\n\n## Communication")
    rev = host.call("engagements_context", id="larkspur-cycles")["data"]["rev"]
    host.call("engagements_update", id="larkspur-cycles", base_rev=rev, source="a call", ops=APPEND)
    assert ".example\n- Bo\n\n---\n\n## Communication" in path.read_text()
