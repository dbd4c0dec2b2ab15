"""The routes for rules, verified tasks and claims."""

import pytest

pytestmark = pytest.mark.hermes

SECRET = "ghp_" + "a1B2" * 9


def test_rules_come_by_rung_with_their_catches(api, world):
    world.teach("draw diagrams as plain text", "ask before running `terraform apply`", "never push to main")
    assert api.get("/catches").json()["rows"] == []
    for command in ("git push origin main", "git push origin HEAD:main"):
        world.catch("r3", command)
    rows = api.get("/rules").json()["rows"]
    assert [(row["rung"], row["catches"]) for row in rows] == [("guard", 2), ("reminder", 0), ("review", 0)]
    assert api.get("/catches").json()["rows"][0]["evidence"] == "git push origin HEAD:main"


def test_a_rule_is_switched_in_the_profile_shown_and_only_by_a_person(api, world, monkeypatch):
    def enabled():
        return [
            api.get("/rules", params={"profile": name}).json()["rows"][0]["enabled"] for name in ("", "ops")
        ]

    for profile in ("default", "ops"):
        world.teach("never push to main", profile=profile)
    assert enabled() == [True, True]
    api.post("/rules/r1?profile=ops", json={"enabled": False})
    assert enabled() == [True, False]
    assert api.post("/rules/%2e%2e", json={"enabled": False}).status_code == 404
    assert api.post("/rules/r1", json={"enabled": "no"}).status_code == 422
    monkeypatch.setenv("HERMES_KANBAN_TASK", "t_1")
    assert api.post("/rules/r1", json={"enabled": False}).status_code == 400
    assert enabled() == [True, False]


def test_a_rule_is_taught_to_one_profile_or_to_all(api, world):
    assert "does not reach ops" in api.post("/rules", json={"text": "never edit .env"}).json()["message"]
    api.post("/rules", json={"text": "never push to main", "all_profiles": True})
    rows = api.get("/rules?profile=ops").json()["rows"]
    assert [(row["text"], row["all_profiles"]) for row in rows] == [("never push to main", True)]
    assert api.post("/rules", json={"text": " "}).status_code == 400


def test_unpassed_tasks_come_first_and_show_no_secret(api, world):
    world.verify("deploy", f"TOKEN={SECRET} make deploy", 2, f"refused {SECRET}")
    world.verify("tests", "make test", 0)
    reply = api.get("/tasks")
    assert [(row["name"], row["status"]) for row in reply.json()["rows"]] == [
        ("deploy", "failed"),
        ("tests", "passed"),
    ]
    assert SECRET not in reply.text


def test_damaged_files_are_named_and_hide_nothing_else(api, world):
    world.teach("never push to main")
    for name in ("rules.json", "tasks.json"):
        (world.corrections().folder / name).write_text("{")
    book = api.get("/rules").json()
    assert (book["total"], "trust-ladder repair" in book["problems"][0]) == (1, True)
    assert "tasks.json: damaged" in api.get("/tasks").json()["detail"]


def test_flags_are_counted_and_those_that_could_not_be_checked_are_not_listed(api, world):
    for kind, label in (("tests", "failed"), ("push", "not-run"), ("tests", "elsewhere")):
        world.flag(kind, label)
    reply = api.get("/flags").json()
    assert [row["kind"] for row in reply["rows"]] == ["push", "tests"]
    assert reply["totals"] == {"high": 1, "medium": 1, "low": 1}
