"""The committed Desktop file, with real React and the real routes, inside a stand-in for the app."""

import re
import shutil
import socket
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect

from dashboard.world import MARKUP, PLUGIN, QUESTION

pytestmark = [pytest.mark.browser, pytest.mark.hermes]

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def address(app, npm, tmp_path_factory):
    import uvicorn
    from fastapi.staticfiles import StaticFiles

    folder = tmp_path_factory.mktemp("app")
    flags = ["--bundle", "--splitting", "--format=esm", f"--outdir={folder}"]
    npm("exec", "--no", "--", "esbuild", "./stand-in.js", "./react.js", *flags)
    shutil.copy(HERE / "stand-in.html", folder / "index.html")
    shutil.copy(PLUGIN / "desktop" / "plugin.js", folder)
    app.mount("/app", StaticFiles(directory=folder, html=True))
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listening:
        thread = threading.Thread(target=server.run, args=([listening],), daemon=True)
        thread.start()
        yield f"http://127.0.0.1:{listening.getsockname()[1]}/app/"
        server.should_exit = True
        thread.join()


@pytest.fixture
def desktop(address, world, page):
    """Starts the app, and runs a palette command. A warning from React fails the test."""
    faults = []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    page.clock.install()

    def start(command=None):
        page.goto(address)
        if command:
            page.get_by_role("button", name=f"Upheld: Open {command}").click()

    yield start
    page.goto("about:blank")  # A late poll must not read whichever home comes next.
    assert [fault for fault in faults if "Failed to load resource" not in fault] == []


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def test_the_sidebar_opens_the_inbox_and_the_status_item_follows(desktop, world, page):
    world.rule("Which of the warehouse's regions should hold the nightly export bucket?", "Dublin.")
    world.veto("t_1", "Which of the warehouse's regions should hold the nightly export bucket?")
    card = world.asking(QUESTION)
    desktop()
    veto = "last veto: Which of the warehouse's regions should…, just now"
    expect(page.locator("footer")).to_have_text(f"1 ruling · 1 question waiting · {veto}")
    assert page.evaluate("app.id") == "upheld"
    press(page.get_by_label("Sidebar"), "Upheld")
    page.get_by_label("Your answer").fill("Parquet.")
    page.get_by_role("button", name="Answer and save", exact=True).dblclick()
    expect(page.get_by_text("No open questions")).to_be_visible()
    assert (world.card(card)[0], len(world.card(card)[1])) == ("ready", 1)
    page.clock.fast_forward(3000)
    press(page, f"2 rulings · {veto}")
    expect(page.get_by_role("article", name="P-2")).to_contain_text("Parquet.")


def test_a_late_reply_for_another_profile_is_dropped(desktop, world, page):
    world.configure("ops", rulings={"scope": "profile"})
    world.rule("Tea or coffee?", "Tea.")
    world.rule("Tabs or spaces?", "Tabs.", profile="ops")
    desktop("rulings")
    expect(page.get_by_role("article")).to_contain_text("Tea.")
    page.evaluate("app.hold = 'default /'")
    press(page, "Refresh")
    page.wait_for_function("app.held.length >= 2")
    page.evaluate("app.state.profile.set('ops')")
    expect(page.get_by_role("article")).to_contain_text("Tabs.")
    page.evaluate("app.release()")
    page.clock.run_for(100)
    assert "Tea." not in page.inner_text("main")


def test_a_change_of_board_drops_late_replies_and_an_open_confirmation(desktop, world, page):
    world.rule("Tea or coffee?", "Tea.")
    world.rule("Tabs or spaces?", "Tabs.", board="shop")
    desktop("rulings")
    press(page, "Retire P-1")
    page.evaluate("app.hold = '/boards/default'")
    press(page, "Refresh")
    page.wait_for_function("app.held.length >= 1")
    page.get_by_label("Board", exact=True).select_option("shop")
    expect(page.get_by_role("article")).to_contain_text("Tabs.")
    page.evaluate("app.release()")
    page.clock.run_for(100)
    assert not re.search(r"Tea\.|Confirm retire", page.inner_text("main"))
    press(page, "Retire P-1")
    page.get_by_role("form", name="Retire P-1 on board shop?").get_by_label("Reason").fill("old")
    press(page, "Confirm retire")
    expect(page.get_by_text("P-1 retired.")).to_be_visible()
    assert (world.active(), world.active("shop")) == ([("P-1", "Tea.")], [])


def test_a_hung_request_hides_the_figures_and_recovers_by_itself(desktop, world, page):
    desktop()
    expect(page.locator("footer")).to_have_text("0 rulings")
    page.evaluate("app.hold = '/status'")
    page.clock.run_for(3000)
    page.wait_for_function("app.held.length === 1")
    page.clock.run_for(10_000)
    expect(page.locator("footer")).to_have_text("Upheld: reading…")
    assert page.evaluate("app.held.length") == 1
    page.evaluate("app.hold = null")
    page.clock.run_for(25_000)
    expect(page.locator("footer")).to_have_text("0 rulings")


def test_each_state_says_what_to_do(desktop, world, page):
    page.route("**/inbox?*", lambda route: route.fulfill(status=404, json={"detail": "Not Found"}))
    desktop("the inbox")
    expect(page.get_by_role("alert")).to_contain_text("hermes plugins enable upheld")
    page.unroute("**/inbox?*")
    press(page, "Try again")
    expect(page.get_by_text("No open questions")).to_be_visible()
    page.evaluate("app.state.gateway.set('closed')")
    expect(page.locator("main")).to_contain_text("Hermes is not connected")
    expect(page.locator("footer")).to_be_empty()


def test_a_refusal_stays_in_view_and_typing_outlives_a_poll(desktop, world, page):
    world.asking(f"{MARKUP}?")
    desktop("the inbox")
    page.get_by_label("Your answer").fill("Yes.")
    press(page, "Options")
    page.get_by_label("Expires").fill("soon")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("cannot read the expiry 'soon'")
    world.asking(QUESTION)
    page.clock.fast_forward(3000)
    expect(page.get_by_role("article")).to_have_count(2)
    expect(page.get_by_role("alert")).to_be_visible()
    expect(page.get_by_role("article").filter(has_text=MARKUP).get_by_label("Your answer")).to_have_value(
        "Yes."
    )
    assert page.evaluate("window.ran") is None


def test_a_draft_and_its_refusal_outlive_a_card_that_was_released_elsewhere(desktop, world, page):
    card = world.asking(QUESTION)
    desktop("the inbox")
    page.get_by_label("Your answer").fill("Parquet.")
    page.evaluate("app.hold = '/inbox'")
    world.kanban("unblock_task", card)
    press(page, "Answer and save")
    expect(page.get_by_role("alert")).to_contain_text("no longer waiting")
    page.evaluate("app.release()")
    press(page, "Refresh")
    unsent = page.get_by_role("article", name="Unsent answer")
    expect(unsent).to_contain_text(re.compile("Parquet\\..*nothing was changed"))
    press(unsent, "Discard")
    expect(unsent).to_have_count(0)


def test_a_permission_is_saved_only_when_it_is_standing(desktop, world, page):
    world.asking("Migration 0042 drops the legacy_orders table. OK to run the migration on production?")
    desktop("the inbox")
    page.get_by_label("Your answer").fill("yes")
    preview = page.get_by_role("status", name="What will be saved")
    expect(preview).to_contain_text("Will not be saved, because it is about one particular thing")
    page.get_by_label("Standing").check()
    expect(preview).to_contain_text("Will be saved for every card on board default")
    press(page, "Answer and save")
    expect(page.get_by_role("status", name="Last change")).to_contain_text("It holds for every card")
    assert "standing" in world.active()[0][1]


def test_the_chip_follows_the_focused_chat_and_privacy_mode(desktop, world, page):
    world.notebook()
    world.bind("s1", "harbour", "menus")
    desktop()
    page.evaluate("app.state.focusedStoredSessionId.set('s1')")
    press(page, "Client: Harbour Bakery / Menu Site")
    page.get_by_label("Privacy mode").check()
    expect(page.locator("footer")).to_contain_text("Client: HB / MS")
    page.evaluate("app.state.focusedStoredSessionId.set('s2')")
    expect(page.locator("footer")).to_have_text("0 rulings")


def test_a_change_event_refreshes_the_notebook(desktop, world, page):
    desktop("clients")
    expect(page.get_by_text("No clients yet")).to_be_visible()
    world.notebook()
    page.evaluate("app.emit('plugin.upheld.changed')")
    expect(page.get_by_role("article", name="Record")).to_contain_text("Sourdough")


@pytest.mark.parametrize(("mounts_after", "lands_in"), [(2, "app.draft?.text"), (99, "app.clipboard")])
def test_start_a_chat_drafts_a_prompt_or_else_copies_it(desktop, world, page, mounts_after, lands_in):
    world.notebook()
    desktop("clients")
    page.evaluate(f"app.composerMountsAfter = {mounts_after}")
    press(page, "Start a chat")
    assert 'client "harbour"' in page.wait_for_function(lands_in).json_value()
    assert page.evaluate("app.notices.length") == (mounts_after > 10)


def test_an_unreadable_library_offers_no_prompts(desktop, world, page):
    world.configure(clients={"library_root": str(world.root / "unmounted")})
    desktop("clients")
    expect(page.get_by_role("alert")).to_contain_text("unmounted is not a folder")
    page.get_by_label("Privacy mode").check()
    assert not re.search("unmounted|Add a client", page.inner_text("main"))
