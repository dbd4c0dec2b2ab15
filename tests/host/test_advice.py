"""What `doctor` and error messages advise is carried out as printed, and has to work."""

import re
import shlex
from pathlib import Path

from faults import day
from host.test_faults_damage import each_damaged_file
from upheld.rulings import Author, Board


def findings(host):
    found = host.cli("upheld", "doctor", "--json").json()["findings"]
    return [
        each for each in found if each["check"] not in ("host", "hooks") and "old-0" not in each["message"]
    ]


def run(host, advice):
    """Run the command in `advice`, and then whatever its error advises."""
    words = shlex.split(re.search(r"hermes (?:-p default )?((?:(?! lists them)[^`,\n])+)", advice)[1])
    done = host.cli(*words)
    return run(host, done.err.partition("`")[2]) if done.code and "`hermes" in done.err else done


def carry_out(host, finding):
    fix, paths = finding["fix"], rf"{re.escape(str(host.root))}[^\s;:]+"
    if fix.startswith("hermes "):
        run(host, fix)
    elif re.search("delete|move it aside", fix):
        for path in re.findall(paths, fix) or re.findall(paths, finding["message"])[:1]:
            Path(path).unlink(missing_ok=True)
    else:
        assert fix.startswith("none needed"), finding


def test_doctors_advice_mends_each_damaged_file(host):
    mended = 0
    for path, _ in each_damaged_file(host, "garbled"):
        # A client's record is the user's own prose, which only they can mend.
        if "library" in path.parts or not (found := findings(host)):
            continue
        for finding in found:
            carry_out(host, finding)
        assert [each for each in findings(host) if not each["fix"].startswith("none needed")] == [], path
        mended += 1
    assert mended > 10


def test_doctor_does_not_advise_removing_a_newer_file(host):
    day.install(host)
    host.slash("/teach never run `terraform destroy`")
    (day.store_of(host) / "corrections/default/rules.json").write_text('{"v": 99}')
    assert [each["fix"].split()[0] for each in findings(host)] == ["upgrade"]


def test_advice_about_a_profiles_own_log_names_the_profile_and_the_board(host):
    log = Board(day.store_of(host), "acme", "coder").log
    log.add("Which port?", "8443.", Author("ana", "cli"))
    log.path.write_text("junk\n")
    host.settings, host.profile_name = {"scope": "profile"}, "coder"
    assert (
        "`hermes -p coder precedent repair --board acme`" in host.precedent("verify", "--board", "acme").err
    )


def test_repair_mends_another_profiles_rules_too(host):
    (host.root / "profiles/coder").mkdir(parents=True)
    host.profile_name = "coder"
    host.slash("/teach never run `terraform destroy`")
    (day.store_of(host) / "corrections/coder/rules.json").write_text("{")
    advice = host.cli("trust-ladder", "status").out
    host.profile_name = "default"
    assert "corrections/coder/rules.damaged" in run(host, advice).out


def test_the_advice_about_two_answers_to_one_question_leaves_one(host):
    host.rule("CSV or Parquet for the export?", "Parquet.")
    said = host.precedent("add", "--question", "CSV or Parquet for the export?", "--ruling", "CSV.").err
    run(host, said)
    assert [each["ruling"] for each in host.precedent("list", "--json").json()] == ["CSV."]


def test_an_unknown_id_or_wording_leads_to_a_list_of_them(host):
    host.rule("CSV or Parquet for the export?", "Parquet.", "--also", "Which format?")
    assert "P-1" in run(host, host.precedent("show", "P-9").err).out
    assert "1. also asked as" in run(host, host.precedent("forget", "P-1", "9").err).out
