"""The page in Chromium."""

import pytest
from playwright.sync_api import expect

from upheld_harness.page import write_page

pytestmark = pytest.mark.browser


def assert_plots_are_drawn(page):
    assert page.evaluate("[...document.images].map((image) => image.naturalWidth > 0)") == [True, True]


def test_a_labelled_run_has_headlines_plots_and_cases_to_filter(visit, guards_run):
    page = visit(guards_run())
    expect(page.locator(".headline").first).to_contain_text(
        "40 of 60; 95% interval 54–77% Substring match 33.3%"
    )
    assert_plots_are_drawn(page)
    count = page.get_by_role("status")
    expect(count).to_have_text("1–25 of 120")
    page.get_by_role("link", name="See the wrong ones").click()
    expect(count).to_contain_text("1–20 of 20")
    expect(page.get_by_label("Verdict", exact=True)).to_have_value("wrong")
    page.get_by_label("Verdict", exact=True).select_option("right")
    page.reload()
    expect(count).to_contain_text("1–25 of 40")
    page.get_by_role("searchbox").fill("nowhere")
    expect(count).to_contain_text("No case matches")
    page.get_by_role("button", name="Clear filters").click()
    for _ in range(2):
        page.get_by_role("button", name="Case", exact=True).click()
    expect(page.locator("#rows td button").first).to_have_text("c59")


def test_an_opened_question_explains_itself_fits_a_phone_and_outlasts_a_reload(visit, match_run):
    page = visit(match_run)
    page.set_viewport_size({"width": 390, "height": 800})
    page.get_by_role("link", name="See the repeats that were not vetoed").click()
    page.get_by_role("button", name="Case", exact=True).click()
    page.locator("#rows td button").first.click()
    page.get_by_role("link", name="Cases", exact=True).click()
    page.reload()
    expect(page.get_by_label("Verdict", exact=True)).to_have_value("missed")
    expect(page.locator("th[aria-sort=ascending]")).to_have_text("Case")
    expect(page.locator(".whole")).to_contain_text("Decided byUpheld, offline")
    expect(page.locator(".whole")).to_contain_text("What would be rightA veto under P-")
    assert page.locator(".whole td > div").bounding_box()["width"] < 390


def test_the_keyboard_reaches_a_case(visit, guards_run):
    page = visit(guards_run())
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("heading", name="Cases", exact=True)).to_be_focused()
    page.keyboard.press("/")
    page.keyboard.type("UPHELD #c42")
    expect(page.get_by_role("status")).to_have_text("1–1 of 1")
    for _ in range(20):
        page.keyboard.press("Tab")
        if page.locator("#rows td button:focus").count():
            break
    page.keyboard.press("Enter")
    expect(page.locator(".whole")).to_contain_text("git push #c42")
    page.keyboard.press("Space")
    expect(page.locator(".whole")).to_have_count(0)


def test_hostile_text_stays_text_in_headings_tables_plots_and_links(visit, guards_run, hostile):
    page = visit(guards_run(6, text=hostile, label=f"_$x^$<b>\x1b\u202e{hostile}"))
    expect(page.get_by_role("heading", level=2).first).to_have_text(hostile)
    expect(page.locator("details td").first).to_have_text(hostile)
    assert_plots_are_drawn(page)
    page.get_by_role("link", name="the wrong ones").click()
    expect(page.get_by_role("status")).to_contain_text("1–2 of 2")
    page.locator("#rows td button").first.click()
    expect(page.locator(".whole")).to_contain_text(f"<b>\\u001b\\u202e{hostile}")
    assert page.evaluate("document.scripts.length") == 2


def test_a_backtest_shows_repeats_waiting_and_disagreements(visit, backtest_run, hostile):
    page = visit(backtest_run(remark=hostile))
    expect(page.locator(".headline", has_text="Waiting on the vetoed")).to_contain_text("2.0 h of 3.0 h")
    expect(page.locator(".quote")).to_contain_text(f"90 days. {hostile}")
    assert_plots_are_drawn(page)
    page.get_by_role("link", name="See the vetoes").click()
    expect(page.get_by_role("status")).to_have_text("1–2 of 2")
    page.get_by_role("link", name="How many days should we keep").click()
    expect(page.get_by_role("status")).to_have_text("1–3 of 3, where cluster is default/t_0/1")
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_a_scenario_s_row_leads_to_its_step_in_the_transcript(visit, scenario_run, hostile):
    page = visit(scenario_run, "#cases?q=cap-after-respawn")
    expect(page.get_by_role("alert")).to_contain_text("respawn.enforce.1@0.19.0.json")
    page.get_by_role("button", name="respawn/cap-after-respawn@0.19.0").click()
    page.get_by_role("link", name="Go to this step").click()
    expect(page.locator("summary:focus")).to_contain_text("cap-after-respawn passed")
    expect(page.get_by_text(hostile)).to_be_visible()


def test_a_large_run_draws_one_screenful(visit, guards_run):
    page = visit(guards_run(5000))
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_role("status")).to_have_text("26–50 of 10,000")
    expect(page.locator("#rows tbody tr")).to_have_count(25)


def test_an_empty_run_says_so(visit, guards_run):
    expect(visit(guards_run(0)).get_by_role("status")).to_have_text("This run has no cases.")


def test_the_policy_stops_markup_that_got_into_the_page(page, guards_run, tmp_path):
    (tmp_path / "dot.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>')
    path = write_page(guards_run(0))
    added = '<img src="../dot.svg"><script>document.title = "ran"</script>'
    path.write_text(path.read_text().replace("<main>", f"<main>{added}"))
    page.goto(path.as_uri())
    assert page.evaluate("[document.title === 'ran', document.images[0].naturalWidth]") == [False, 0]
