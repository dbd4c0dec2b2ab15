"""The tab in the real `hermes dashboard`. One server serves every test, so each uses a board of its own."""

import re
import socket
import subprocess
import time

import httpx
import pytest
from playwright.sync_api import expect

from dashboard.world import HERMES, MARKUP, PLUGIN, QUESTION, World
from upheld_harness.install import install_plugin

pytestmark = [pytest.mark.browser, pytest.mark.hermes]

TOKEN = "a-token-for-these-tests"
DESKTOP, PHONE = 1280, 390

expect.set_options(timeout=20_000)  # The dashboard is slow to load on a busy machine.


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        yield World(tmp_path_factory.mktemp("dashboard"), patch)


@pytest.fixture(scope="module")
def address(world):
    install_plugin(world.root, PLUGIN)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    log = world.home.folder / "dashboard.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            [HERMES, "dashboard", "--no-open", "--port", str(port)],
            env={**world.env, "HERMES_DASHBOARD_SESSION_TOKEN": TOKEN},
            cwd=world.home.folder,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + 120
        while "HERMES_DASHBOARD_READY" not in log.read_text():
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.kill()
        server.wait()


@pytest.fixture
def visit(address, page):
    faults = []
    page.on("pageerror", lambda error: faults.append(str(error)))

    def go(view="", query=""):
        page.goto(f"{address}/upheld{query}#{view}")
        page.get_by_role("tablist", name="Upheld").wait_for()

    yield go
    assert faults == []
    assert page.evaluate("window.ran") is None


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def test_every_route_needs_the_token(address, app):
    with httpx.Client(base_url=f"{address}/api/plugins/upheld", trust_env=False, timeout=30) as client:
        routes = [(method, path) for path, methods in app.openapi()["paths"].items() for method in methods]
        refused = {client.request(method, re.sub("{.*?}", "x", path)).status_code for method, path in routes}
        assert refused == {401}
        assert client.get("/status", headers={"X-Hermes-Session-Token": TOKEN}).json()["board"] == "default"


def last_change(page):
    return page.get_by_role("status", name="Last change")


def assert_fits(page):
    """Nothing is wider than the window, and on a phone each button is high enough for a finger."""
    width = page.viewport_size["width"]
    script = "all => all.map((each) => each.getBoundingClientRect()).filter((box) => box.width)"
    assert max(box["right"] for box in page.locator(".upheld *").evaluate_all(script)) <= width
    if width == PHONE:
        assert min(box["height"] for box in page.locator(".upheld button").evaluate_all(script)) >= 44


def test_from_blocked_cards_to_released_ones(world, visit, page):
    world.rule("Which compression should the nightly logs use?", "Use zstd.")
    first, second, left, last = (world.asking(QUESTION) for _ in range(4))
    other = world.asking("Which codec for archived videos?")
    odd = world.asking(f"Is this safe? {MARKUP}", title=MARKUP)
    visit()
    expect(page.get_by_role("tab", selected=True)).to_have_text("Inbox (3)")

    question = page.get_by_role("article", name=QUESTION)
    question.get_by_label("Your answer").fill("Parquet.")
    press(question, "Options")
    question.get_by_label("Expires").fill("30d")
    question.get_by_label(f"Release {left}").uncheck()
    # All of that outlives a visit to Kanban, and the release of the group's first card there.
    page.get_by_role("link", name="Kanban").click()
    world.kanban("unblock_task", first)
    page.get_by_role("link", name="Upheld").click()
    expect(question).to_contain_text(
        re.compile("3 cards.*Will be saved for every card on board default · until")
    )
    unseen = world.asking(QUESTION)
    page.route("**/upheld/inbox*", lambda route: route.abort())
    question.get_by_label("Your answer").press("Control+Enter")
    expect(last_change(page)).to_contain_text("Saved P-2")
    page.unroute("**/upheld/inbox*")
    assert [world.card(id)[0] for id in (second, left, last, unseen)] == ["ready", "blocked"] * 2
    assert "expires_at" in world.board().log.read().record("P-2")

    press(page, "Refresh")
    expect(question).to_contain_text("2 cards")
    press(question, "Use P-2")
    codec = page.get_by_role("article", name="Which codec")
    expect(codec).to_be_focused()
    codec.get_by_text("Use another ruling").click()
    codec.get_by_label("Search rulings").fill("zstd")
    press(codec, "Use P-1")
    expect(last_change(page)).to_contain_text(f"{other} is ready")

    question = page.get_by_role("article", name="Is this safe?")
    expect(question).to_contain_text(MARKUP)
    question.get_by_label("Your answer").fill("Not sure, let me ask the client.")
    expect(question).to_contain_text("Will not be saved, because it puts the decision off")
    expect(question.get_by_role("button", name="Answer and save")).to_have_count(0)
    press(question, "Answer, save nothing")
    expect(page.get_by_text("No open questions")).to_be_visible()
    assert (world.card(odd)[0], world.active()) == ("ready", [("P-1", "Use zstd."), ("P-2", "Parquet.")])

    page.get_by_role("tab", name="Rulings").click()
    page.get_by_role("article", name="P-1").get_by_text("1 learned wording").click()
    press(page, "Remove wording 1")
    expect(last_change(page)).to_contain_text("P-1 has forgotten: Which codec")


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_a_call_is_approved_once_and_another_refused(world, visit, page, width):
    board, command = f"ship-{width}", f"make ship TO=eu NOTE='{MARKUP}'"
    approved, refused = (world.held(command, board) for _ in range(2))
    page.set_viewport_size({"width": width, "height": 860})
    visit()
    approval = page.get_by_role("article", name=f"Approval for {approved}")
    expect(approval.get_by_text(command, exact=True)).to_be_visible()
    assert_fits(page)
    press(approval, "Approve once")
    expect(last_change(page)).to_contain_text(f"{approved} is ready")
    assert [world.tries(id, command, board) for id in (refused, approved)] == ["asked", "used"]

    approval = page.get_by_role("article", name=f"Approval for {refused}")
    expect(approval).to_be_focused()
    press(approval, "Refuse")
    page.keyboard.type("Not on a Friday.")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No open questions")).to_be_visible()
    status, [comment] = world.card(refused, board)
    assert (status, "Not on a Friday." in comment) == ("ready", True)
    assert world.tries(refused, command, board) == "refused"


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_a_veto_is_overturned_and_the_next_ask_reaches_the_person(world, visit, page, width):
    board, asked = f"audit-{width}", "Which currency should the invoices use?"
    world.rule(asked, "Euro.", board=board)
    world.rule(QUESTION, "Parquet.", board=board)
    wrong, right = (world.kanban("create_task", title=MARKUP, assignee="ops", board=board) for _ in range(2))
    world.veto(wrong, asked, board)
    world.veto(right, QUESTION, board)
    world.kanban("complete_task", wrong, summary="Billed in euro, per P-1.", board=board)
    page.set_viewport_size({"width": width, "height": 860})
    visit("activity")
    page.get_by_label("Board", exact=True).select_option(board)
    expect(page.get_by_role("article")).to_have_count(2)

    veto = page.get_by_role("article", name=f"veto on {wrong}")
    expect(veto).to_contain_text(re.compile("invoices.*Euro.*finished the card: Billed in euro"))
    press(veto, "Overturn")
    page.keyboard.type("Pounds.")
    veto.get_by_label("create a linked follow-up card").check()
    assert_fits(page)
    press(veto, "Overturn P-1")
    expect(veto).to_contain_text(re.compile("overturned.*Your answer: Pounds.*the follow-up card"))
    [follow_up] = world.kanban("child_ids", wrong, board=board)
    veto.get_by_text(follow_up).click()
    expect(veto.get_by_role("group", name=f"Card {follow_up}")).to_contain_text("Pounds.")

    press(page.get_by_role("article", name=f"veto on {right}"), "Confirm")
    precision = page.get_by_role("group", name="Veto precision")
    expect(precision).to_contain_text(re.compile(r"50%\d of \d right · 95% interval"))
    assert not world.is_stopped("t_next", asked, board)
    assert world.is_stopped("t_other", QUESTION, board)


def test_a_ruling_is_added_replaced_and_retired_from_the_keyboard(world, visit, page):
    world.kanban("list_tasks", board="keys")
    visit()
    keys = page.keyboard
    page.get_by_role("tab", selected=True).focus()
    keys.press("ArrowRight")
    keys.press("ArrowRight")
    page.get_by_label("Board", exact=True).select_option("keys")
    expect(page.get_by_text("No rulings on board keys yet")).to_be_visible()

    def activate(name):
        page.get_by_role("button", name=name, exact=True).press("Enter")

    activate("Add a ruling")
    keys.type("Tea or coffee?")
    keys.press("Tab")
    keys.type("Tea.")
    keys.press("Control+Enter")
    expect(page.get_by_text("Save this ruling on board keys?")).to_be_focused()
    assert world.active("keys") == []
    keys.press("Tab")
    keys.press("Enter")

    activate("Replace P-1")
    keys.press("Control+a")
    keys.type(MARKUP)
    keys.press("Control+Enter")
    page.get_by_role("form", name="Replace P-1 on board keys?").wait_for()
    keys.press("Control+Enter")
    expect(page.get_by_role("article", name="P-2")).to_contain_text(MARKUP)

    activate("Retire P-2")
    keys.press("Escape")
    expect(page.get_by_role("button", name="Retire P-2")).to_be_focused()
    assert world.active("keys") == [("P-2", MARKUP)]
    keys.press("Enter")
    keys.type("the kettle broke")
    keys.press("Enter")
    expect(page.get_by_text("P-2 retired.")).to_be_visible()
    page.get_by_label("Show", exact=True).select_option("retired")
    expect(page.get_by_role("article")).to_contain_text(["the kettle broke", "see P-2"])


def test_rulings_are_exported_and_an_import_is_shown_before_it_is_made(world, visit, page, tmp_path):
    world.rule("Tea or coffee?", "Tea.", board="origin")
    visit("rulings")
    page.get_by_text("Export and import").click()
    with page.expect_download() as download:
        press(page, "Export")
    file = tmp_path / "colleague.json"
    file.write_text(download.value.path().read_text().replace('"origin"', '"copy"'))
    page.get_by_label("File to import").set_input_files(file)
    expect(page.get_by_role("form", name="Import colleague.json?")).to_contain_text("copy")
    assert world.active("copy") == []
    press(page, "Import")
    expect(last_change(page)).to_contain_text("copy")
    assert world.active("copy") == [("P-1", "Tea.")]


def test_rulings_are_paged_and_searched_and_show_their_history(world, visit, page):
    world.rule(QUESTION, "Parquet.", board="many")
    world.rely("t_done", "P-1", board="many")
    for _ in range(2):
        world.veto("t_again", QUESTION, board="many")
    for number in range(26):
        world.rule(f"Which colour for shelf {number}?", "Green.", board="many")
    visit("rulings")
    page.get_by_label("Board", exact=True).select_option("many")
    expect(page.get_by_role("article")).to_have_count(25)
    press(page, "Next")
    expect(page.get_by_text("26 to 27 of 27")).to_be_visible()
    page.get_by_label("Search rulings").fill("parquet")
    expect(page.get_by_role("article")).to_have_count(1)
    expect(page.get_by_role("article")).to_contain_text(
        re.compile("veto cap reached.*1 completed job.*2 vetoes")
    )
    for tab in ("Inbox", "Rulings"):
        page.evaluate(f"location.hash = '{tab.lower()}'")
        expect(page.get_by_role("tab", selected=True)).to_contain_text(tab)
    expect(page.get_by_label("Board", exact=True)).to_have_value("many")
    page.get_by_label("Search rulings").fill("parquet")
    press(page, "History P-1")
    expect(page.get_by_role("article")).to_contain_text(re.compile("t_done.*t_again"))


def test_the_tab_follows_the_dashboards_profile(world, visit, page):
    world.configure("ops", rulings={"scope": "profile"})
    world.rule("Who is on call?", "The ops rota says.", profile="ops")
    visit("rulings", "?profile=ops")
    expect(page.get_by_role("article")).to_contain_text("The ops rota says.")
    page.get_by_role("combobox").filter(has_text="ops").click()
    page.get_by_role("option", name="default").first.click()
    expect(page.get_by_text("Profile: default")).to_be_visible()
    expect(page.get_by_text("The ops rota says.")).to_have_count(0)


def test_the_notebook_is_read_searched_and_made_private(world, visit, page):
    world.notebook()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visit("clients")
    record = page.get_by_role("article", name="Record")
    for text in (MARKUP, "folder found", "folder missing"):
        expect(record).to_contain_text(text)
    expect(page.get_by_text("broken.md")).to_have_count(1)
    press(page, "Check the library")
    expect(page.get_by_text("4 records checked: 1 error")).to_be_visible()
    press(page, "Add a project")
    expect(page.get_by_text("Copied.")).to_be_visible()
    assert "upheld:onboard-client" in page.evaluate("navigator.clipboard.readText()")

    listed = page.get_by_role("group", name="Records").locator("strong")
    listed.get_by_text("Orkney Ferries").click()
    page.get_by_label("Search by name or alias").fill("ovens")
    expect(listed).to_have_text(["Harbour Bakery"])
    expect(record).to_contain_text("Sourdough")
    page.get_by_label("Privacy mode").check()
    for again in (lambda: None, page.reload):
        again()
        expect(listed).to_have_text(["HB", "OF"])
        expect(record).to_contain_text("MS")
        markup = page.get_by_role("tabpanel").inner_html()
        assert not re.search(r"harbour|orkney|ovens|menu|sourdough|\.md|plugin-data", markup, re.IGNORECASE)

    world.teach("draw Harbour Bakery's charts in /srv/charts/brand", profile="ops")
    visit("corrections", "?profile=ops")
    expect(page.get_by_role("article", name="r1")).to_contain_text("draw HB's charts in [folder]")


def test_rules_tasks_and_findings_are_shown_and_a_rule_is_disabled(world, visit, page):
    world.teach("never push to main")
    card = world.kanban("create_task", title="Ship the menu", body=MARKUP)
    world.catch("r1", f"git push origin main {MARKUP}", board="default", task_id=card)
    world.verify("unit tests", "make test", 1, MARKUP)
    world.flag("tests", "wrong-count", profile="ops", session_id="s_1")
    visit("corrections")
    guard = page.get_by_role("group", name="1 Guards")
    expect(guard).to_contain_text("1 catch")
    for region, text in (("catches", MARKUP), ("tasks", "failed"), ("claims", "the count was wrong")):
        expect(page.get_by_role("region", name=region)).to_contain_text(text)
    page.get_by_text(card).click()
    expect(page.get_by_role("group", name=f"Card {card}")).to_contain_text(MARKUP)
    link = page.get_by_role("link", name="Open session s_1")
    expect(link).to_have_attribute("href", "/chat?resume=s_1&profile=ops")
    press(guard, "Disable r1")
    expect(guard.get_by_role("button", name="Enable r1")).to_be_focused()
    assert not world.corrections().rulebook.read().rules[0].enabled


def test_real_workers_get_an_overturn_and_an_approval_from_the_page(world, visit, page, tmp_path):
    asked, board = "Which font should the receipts use?", "live"
    ask, ship = ("kanban_block", {"reason": asked}), ("terminal", {"command": "touch shipped"})
    world.rule(asked, "Courier.", board=board)
    world.teach("ask before `touch shipped`")
    folder = {"workspace_kind": "dir", "workspace_path": str(tmp_path)}
    card = world.kanban("create_task", title="Print receipts", assignee="default", board=board, **folder)
    world.work(card, board, ask, ship, ("kanban_block", {"reason": "May I ship?"}))
    assert not (tmp_path / "shipped").exists()

    visit("activity")
    veto = page.get_by_role("article", name=f"veto on {card}")
    press(veto, "Overturn")
    press(veto, "Overturn P-1")
    expect(veto).to_contain_text("overturned")
    expect(page.get_by_role("article", name="guard catch").first).to_contain_text(card)
    page.get_by_role("tab", name="Inbox").click()
    press(page.get_by_role("article", name=f"Approval for {card}"), "Approve once")
    expect(last_change(page)).to_contain_text(f"{card} is ready")

    world.work(card, board, ship, ask)
    assert (tmp_path / "shipped").exists()
    press(page, "Refresh")
    expect(page.get_by_role("article", name=asked)).to_contain_text(card)
