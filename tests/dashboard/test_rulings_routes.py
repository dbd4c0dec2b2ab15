"""The inbox and rulings routes, over boards that Hermes's own code writes."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from dashboard.world import QUESTION

pytestmark = pytest.mark.hermes

RULINGS = "/boards/default/rulings"


def answer(api, entry, **fields):
    card = {"task_id": entry["cards"][0]["task_id"], "rev": entry["rev"]}
    return api.post(f"/boards/{entry['board']}/answers", json={**card, **fields})


def inbox(api):
    return api.get("/inbox").json()["rows"]


def ids(api, route=RULINGS, **query):
    return [row["id"] for row in api.get(route, params=query).json()["rows"]]


def test_one_answer_saves_a_ruling_and_releases_every_card_that_asked(api, world):
    world.rule("Should the weekly export be CSV or Parquet?", "CSV.")
    cards = [world.asking(QUESTION), world.asking(QUESTION)]
    world.asking("review-required: done")
    elsewhere = world.asking(QUESTION, board="shop")
    reply = api.get("/inbox").json()
    first, second = reply["rows"]
    assert (first["card_count"], second["board"], reply["other_blocks"]) == (2, "shop", 1)
    assert [ruling["id"] for ruling in first["related"]] == ["P-1"]
    assert api.get("/status").json()["waiting"] == 2

    answered = answer(api, first, text="Parquet.", release_all=True).json()
    assert answered["released"] == dict.fromkeys(cards, "ready")
    assert world.active() == [("P-1", "CSV."), ("P-2", "Parquet.")]
    assert world.board().log.read().record("P-2")["surface"] == "dashboard"
    assert [entry["cards"][0]["task_id"] for entry in inbox(api)] == [elsewhere]


@pytest.mark.parametrize("fields", [{"text": "Parquet.", "once": True}, {"use": "P-1"}])
def test_answering_once_or_with_a_ruling_saves_no_new_one(api, world, fields):
    world.rule("Which format for exports?", "Parquet.")
    id = world.asking(QUESTION)
    assert answer(api, inbox(api)[0], **fields).status_code == 200
    status, [comment] = world.card(id)
    assert (status, "Parquet." in comment, len(world.active())) == ("ready", True, 1)


def test_a_new_answer_can_replace_the_ruling_on_the_same_question(api, world):
    world.rule(QUESTION, "CSV.")
    world.asking(QUESTION)
    [entry] = inbox(api)
    assert entry["twins"] == ["P-1"]
    answer(api, entry, text="Parquet.", replace=True)
    assert world.active() == [("P-2", "Parquet.")]


@pytest.mark.parametrize(
    ("question", "text", "saved"),
    [
        ("Which format for the export?\nA) CSV\nB) Parquet", "B", 1),
        ("1) Which time zone for the report?\n2) Which currency for invoices?", "1) UTC 2) Euro", 2),
        ("Should I proceed?", "Yes.", 0),
    ],
)
def test_the_preview_is_what_the_answer_then_saves(api, world, question, text, saved):
    id = world.asking(question)
    [entry] = inbox(api)
    body = {"task_id": id, "rev": entry["rev"], "text": text}
    drafts = api.post("/boards/default/previews", json=body).json()["drafts"]
    assert (world.active(), world.card(id)) == ([], ("blocked", []))
    assert len(answer(api, entry, text=text).json()["saved"]) == saved
    stored = [(ruling.question, ruling.ruling) for ruling in world.board().log.read().active]
    assert [(draft["question"], draft["answer"]) for draft in drafts if draft["saved"]] == stored


def test_only_a_call_that_was_shown_is_approved(api, world):
    id = world.held("make ship TO=eu")
    [row] = api.get("/inbox").json()["approvals"]
    world.tries(id, "make ship TO=us")
    route = f"/boards/default/cards/{id}/approve"
    assert [api.post(route, json={"calls": calls}).status_code for calls in ([], ["stale"])] == [422, 400]
    assert api.post(route, json={"calls": [row["calls"][0]["id"]]}).json()["status"] == "ready"
    assert [world.tries(id, f"make ship TO={to}") for to in ("us", "eu")] == ["asked", "used"]


def test_an_answer_never_lands_on_a_question_that_was_not_shown(api, world):
    id = world.asking(QUESTION)
    [shown] = inbox(api)
    world.kanban("unblock_task", id)
    world.kanban("block_task", id, reason="May I empty the bucket?", kind="needs_input")
    assert answer(api, shown, text="Yes.").status_code == 409
    assert (world.card(id), world.active()) == (("triage", []), [])


def test_a_damaged_log_is_named_and_hides_no_question(api, world):
    world.rule("Tea or coffee?", "Tea.")
    world.asking(QUESTION)
    assert ids(api) == ["P-1"]
    log = world.board().log.path
    log.write_text(log.read_text().replace("Tea.", "Rum."))
    reply = api.get("/inbox").json()
    assert (reply["total"], "rulings.jsonl:1" in reply["problems"][0]) == (1, True)
    assert "precedent verify" in api.get(RULINGS).json()["detail"]
    assert api.get("/status").json()["problem"]


def test_rulings_are_paged_searched_and_filtered(api, world):
    for number in range(1, 8):
        world.rule(f"Which colour for café {number}?", "Green." if number % 2 else "Blue.")
    api.post(f"{RULINGS}/P-7/retire", json={"reason": "closed"})
    assert ids(api, limit=4) == ["P-6", "P-5", "P-4", "P-3"]
    assert ids(api, limit=4, offset=4) == ids(api, limit=4, offset=99) == ["P-2", "P-1"]
    assert ids(api, q="CAFE green") == ["P-5", "P-3", "P-1"]
    assert ids(api, q="green", status="retired") == ["P-7"]
    assert len(ids(api, status="all")) == 7
    assert api.get(RULINGS, params={"q": "what color should the cafes be"}).json()["only_related"]
    assert ids(api, q="zebra") == []


def test_a_ruling_shows_who_relied_on_it_its_vetoes_and_the_cap(api, world):
    world.rule(QUESTION, "Parquet.")
    for task_id in ("t_1", "t_2", "t_1"):
        world.rely(task_id, "P-1")
    world.veto("t_3", QUESTION)
    [row] = api.get(RULINGS).json()["rows"]
    assert (row["cited_count"], row["veto_count"], row["cap_reached"]) == (2, 1, False)
    world.veto("t_3", QUESTION)
    history, status = api.get(f"{RULINGS}/P-1").json(), api.get("/status").json()
    assert history["jobs"]["rows"] == ["t_2", "t_1"]
    assert [veto["task_id"] for veto in history["vetoes"]] == ["t_3", "t_3"]
    assert (status["last_veto"]["id"], status["cap_reached"]) == ("P-1", True)


def test_replacing_links_the_two_keeps_the_wordings_and_happens_once(api, world):
    world.rule(QUESTION, "CSV.", also=["Which file type do we export?"])
    draft = {"question": QUESTION, "ruling": "Parquet."}
    assert [twin["id"] for twin in api.post("/boards/default/drafts", json=draft).json()["twins"]] == ["P-1"]
    with ThreadPoolExecutor() as pool:
        replies = pool.map(lambda _: api.post(RULINGS, json={**draft, "replaces": ["P-1"]}), range(3))
        assert sorted(reply.status_code for reply in replies) == [200, 409, 409]
    rulings = world.board().log.read()
    assert rulings.record("P-1")["retirement"]["replaced_by"] == "P-2"
    assert [ruling.also for ruling in rulings.active] == [("Which file type do we export?",)]


def test_a_search_for_an_id_puts_that_ruling_first(api, world):
    for number in range(11):
        world.rule(f"Which colour for shelf {number}?", "Green.")
    assert ids(api, q="p-1") == ["P-1", "P-11", "P-10"]


def test_saving_twice_makes_one_ruling(api, world):
    draft = {"question": QUESTION, "ruling": "CSV.", "expires": "30d"}
    assert [api.post(RULINGS, json=draft).json()["id"] for _ in range(2)] == ["P-1", "P-1"]
    assert world.active() == [("P-1", "CSV.")]


def test_a_replacement_names_the_old_ruling_and_a_comma_loses_no_wording(api, world):
    world.rule("For exports: CSV or Parquet?", "CSV.", also=["Which file type do we export?"])
    api.post(
        RULINGS, json={"question": "For exports, CSV or Parquet?", "ruling": "CSV.", "replaces": ["P-1"]}
    )
    [row] = api.get(RULINGS).json()["rows"]
    assert (row["replaces"], row["wording_count"]) == (["P-1"], 1)


def test_a_ruling_is_amended_restored_and_erased(api, world):
    def change(action, **body):
        assert api.post(f"{RULINGS}/P-1/{action}", json=body).json()["message"]
        return api.get(RULINGS, params={"status": "all"}).json()["rows"][0]

    world.rule(QUESTION, "Parquet.", also=["Which file type do we export?"])
    [wording] = api.get(f"{RULINGS}/P-1").json()["wordings"]
    assert change("forget", wording=wording["text"])["wording_count"] == 0
    assert change("advice", advice_only=True)["advice_only"]
    assert change("retire", reason="a slip")["retirement"]
    assert not change("restore")["retirement"]
    assert change("erase")["erased"]
    assert "Parquet" not in api.get(RULINGS, params={"status": "all"}).text


def test_a_ruling_for_all_boards_is_added_moved_there_and_replaced_there(api, world):
    world.kanban("list_tasks", board="shop")
    world.rule("Tea or coffee?", "Tea.")
    api.post(f"{RULINGS}/P-1/share")
    api.post(RULINGS, json={"question": QUESTION, "ruling": "CSV.", "all_boards": True})
    api.post(RULINGS, json={"question": QUESTION, "ruling": "Parquet.", "replaces": ["P-100002"]})
    rows = api.get("/boards/shop/rulings").json()["rows"]
    assert [(row["ruling"], row["all_boards"]) for row in rows] == [("Parquet.", True), ("Tea.", True)]
    assert api.get("/status").json()["boards"] == ["default", "shop"]


def test_a_card_is_shown_with_its_body_and_latest_comments(api, world):
    id = world.asking(QUESTION, body="Export the orders.")
    for number in range(7):
        world.kanban("add_comment", id, "ana", f"Note {number}")
    card = api.get(f"/boards/default/cards/{id}").json()
    assert (card["body"], card["comment_count"]) == ("Export the orders.", 7)
    assert [comment["text"] for comment in card["comments"]] == [f"Note {number}" for number in range(2, 7)]


def test_the_page_is_told_which_profiles_lack_the_plugin(api, world):
    (world.root / "plugins/upheld").mkdir(parents=True)
    (world.root / "plugins/upheld/plugin.yaml").touch()
    assert api.get("/status").json()["without_plugin"] == ["ops"]


def test_an_export_is_tried_and_then_imported(api, world):
    world.rule("Tea or coffee?", "Tea.")
    upload = {"name": "mine.json", "text": api.post("/export").json()["text"]}
    shutil.rmtree(world.store)
    assert api.post("/import", json={**upload, "dry_run": True}).json()["ok"]
    cut_short = api.post("/import", json={**upload, "text": upload["text"][:-20]})
    assert (cut_short.status_code, cut_short.json()["detail"][:10], world.active()) == (400, "mine.json:", [])
    api.post("/import", json=upload)
    assert world.active() == [("P-1", "Tea.")]


def test_each_profile_sees_its_own_settings_and_rulings(api, world):
    world.configure("ops", rulings={"scope": "profile"}, claims=False)
    world.rule("Tea or coffee?", "Tea.")
    assert (
        api.post(f"{RULINGS}?profile=ops", json={"question": QUESTION, "ruling": "CSV."}).status_code == 200
    )
    assert [ruling.ruling for ruling in world.board(profile="ops").log.read().active] == ["CSV."]
    assert [
        api.get(RULINGS, params={"profile": name}).json()["rows"][0]["ruling"] for name in ("ops", "")
    ] == [
        "CSV.",
        "Tea.",
    ]
    status = api.get("/status?profile=ops").json()
    assert (status["profile"], [job for job, said in status["warnings"].items() if said]) == (
        "ops",
        ["claims"],
    )


@pytest.mark.parametrize(
    ("config", "said"),
    [
        ({"enabled": []}, "plugins enable upheld"),
        ({"enabled": ["upheld", "precedent-log"]}, "standing down"),
        ({"rulings": False}, "rulings.enabled true"),
        ({"rulings": {"veto": "maybe"}}, "enforce or advisory"),
    ],
)
def test_the_page_is_told_when_a_job_is_not_in_force(api, world, config, said):
    world.configure(**config)
    [warning] = api.get("/status").json()["warnings"]["rulings"]
    assert said in warning


def test_a_dashboard_that_a_worker_started_changes_nothing(api, world, monkeypatch):
    monkeypatch.setenv("HERMES_KANBAN_TASK", "t_1")
    assert "worker" in api.post(RULINGS, json={"question": "Q?", "ruling": "A."}).json()["detail"]
    assert world.active() == []


DRAFT = {"question": "Q?", "ruling": "A."}


@pytest.mark.parametrize(
    ("route", "body", "status"),
    [
        ("/boards/%2e%2e/rulings", None, 404),
        ("/boards/..%2F..%2Fx/rulings", DRAFT, 404),
        ("/boards/..%5Cx/rulings", DRAFT, 404),
        ("/boards/typo/rulings", DRAFT, 404),
        ("/boards/%2e%2e/answers", {"task_id": "t", "rev": "", "text": "A."}, 404),
        ("/boards/default/answers", {"task_id": "../x", "rev": "", "text": "A."}, 409),
        (f"{RULINGS}/%2e%2e", None, 404),
        (f"{RULINGS}/P-9/retire", {"reason": "old"}, 404),
        (f"{RULINGS}/P-1/retire", {"reason": " "}, 400),
        (f"{RULINGS}/P-1/retire", {"reason": "old", "replaced_by": "P-1"}, 400),
        ("/boards/default/previews", {"task_id": "t_gone", "rev": "", "text": "A."}, 409),
        ("/boards/default/cards/t_gone/approve", {"calls": ["a1"]}, 400),
        ("/boards/typo/cards/t_1/refuse", {"calls": ["a1"], "reason": "No."}, 404),
        (f"{RULINGS}/P-9/erase", {}, 404),
        (f"{RULINGS}/P-1/restore", {}, 400),
        (f"{RULINGS}/P-1/forget", {"wording": "never learned"}, 400),
        (f"{RULINGS}/P-1/advice", {"advice_only": "yes"}, 422),
        ("/boards/default/cards/t_gone", None, 404),
        ("/boards/_all/rulings", DRAFT, 404),
        (f"{RULINGS}?profile=..", None, 404),
        (f"{RULINGS}?limit=0", None, 422),
        (f"{RULINGS}?status=odd", None, 422),
        (RULINGS, {**DRAFT, "ruling": " "}, 400),
        (RULINGS, {**DRAFT, "ruling": "x" * 8001}, 400),
        (RULINGS, {**DRAFT, "ruling": 5}, 422),
        (RULINGS, {**DRAFT, "expires": "soon"}, 400),
        (RULINGS, {**DRAFT, "client": "nobody"}, 400),
        (RULINGS, {**DRAFT, "replaces": ["P-9"]}, 404),
        (RULINGS, {**DRAFT, "author": "me"}, 422),
    ],
)
def test_bad_input_is_refused_with_a_reason_and_changes_nothing(api, world, route, body, status):
    world.rule("Tea or coffee?", "Tea.")
    world.asking(QUESTION)
    reply = api.get(route) if body is None else api.post(route, json=body)
    assert (reply.status_code, bool(reply.json()["detail"])) == (status, True)
    assert world.active() == [("P-1", "Tea.")]
    assert [path.name for path in world.store.glob("*/*")] == ["default"]


def test_half_a_surrogate_pair_is_refused_in_words(api):
    body = b'{"question": "\\ud800?", "ruling": "A."}'
    assert api.post(RULINGS, content=body, headers={"Content-Type": "application/json"}).status_code == 400


def test_a_huge_question_is_cut_in_the_middle(api, world):
    world.asking("A log line. " * 20_000 + QUESTION)
    reply = api.get("/inbox")
    question = reply.json()["rows"][0]["question"]
    assert (len(reply.content) < 10_000, "left out" in question, question.endswith(QUESTION)) == (True,) * 3


def test_an_unreadable_board_is_named_and_hides_no_other(api, world):
    world.asking(QUESTION)
    (world.root / "kanban/boards/shop").mkdir(parents=True)
    (world.root / "kanban/boards/shop/kanban.db").write_text("not a database, " * 100)
    reply = api.get("/inbox").json()
    assert (reply["total"], "shop" in reply["problems"][0]) == (1, True)
