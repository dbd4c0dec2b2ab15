import json
import shutil
from pathlib import Path

import pytest

from upheld_harness.page import write_page
from upheld_harness.runs import read_run
from upheld_harness.suites.backtest.synthetic import new_board
from upheld_harness.suites.labelled import Case, Suite, Verdict, flag_measures, run_suite


@pytest.fixture
def hostile():
    return (
        """</script></pre></td>"'><img src=x onerror=alert(1)><script>alert(2)</script>"""
        "<!-- {{ 7*7 }} $\\frac{$ a|b &amp; 日本"
    )


@pytest.fixture
def guards_run(tmp_path):
    """A labelled run in which the plugin blocks every case, and every third should have been allowed."""

    def guards_run(count=60, text="git push", label="block"):
        class Command(Case):
            def text(self):
                return f"{text} #{self.id}"

        systems = {"baseline": lambda _: Verdict("allow", "no"), "upheld": lambda _: Verdict(label, text)}
        suite = Suite("guards", Command, systems, flag_measures("allow", "False blocks"))
        cases = [Command(id=f"c{n}", expect=label if n % 3 else "allow", kind=text) for n in range(count)]
        (tmp_path / "guards").mkdir()
        return run_suite(suite, {text: cases}, list(systems), tmp_path / "guards")

    return guards_run


@pytest.fixture
def backtest_run(upheld, tmp_path):
    """One question on three cards, each waiting an hour. The last answer goes against the first two."""

    def backtest_run(*flags, remark=""):
        with new_board(tmp_path / "home" / "kanban.db") as board:
            for number, answer in enumerate(("30 days.", "30 days.", f"90 days. {remark}")):
                card, at = f"t_{number}", 1_770_000_000 + 86_400 * number
                board.card(card, remark)
                board.block(card, "How many days should we keep the access logs?", at)
                board.unblock(card, answer, at + 3600)
        assert upheld("backtest", tmp_path / "home", "--out", tmp_path / "backtest", *flags).code == 0
        return read_run(tmp_path / "backtest")

    return backtest_run


@pytest.fixture
def match_run(upheld, tmp_path):
    corpus = Path(__file__).parents[2] / "corpora" / "questions-starter.jsonl"
    assert upheld("match", corpus, "--system", "offline", "--out", tmp_path / "match").code == 0
    return read_run(tmp_path / "match")


@pytest.fixture
def scenario_run(tmp_path, hostile):
    """The committed run, with hostile words put into the last reply of one worker."""
    folder = shutil.copytree(Path(__file__).parents[2] / "evidence" / "scenarios", tmp_path / "scenarios")
    path = folder / "transcripts" / "respawn.enforce.1@0.19.0.json"
    transcript = json.loads(path.read_bytes())
    transcript["steps"][-1]["worker"]["messages"][-1]["text"] = hostile
    path.write_text(json.dumps(transcript))
    return read_run(folder)


@pytest.fixture
def visit(page):
    """Open a run's page. The test fails if it asks for anything, logs an error or opens a dialog."""
    trouble = []
    page.on(
        "request",
        lambda each: each.url.startswith("data:") or each.is_navigation_request() or trouble.append(each),
    )
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))

    def visit(run, address=""):
        page.goto(write_page(run).as_uri() + address)
        page.get_by_role("search").wait_for()
        return page

    yield visit
    assert trouble == []
