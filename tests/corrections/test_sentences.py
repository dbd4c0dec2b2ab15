"""From a sentence to rules. The commands here are text and are never run."""

import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from upheld.corrections.examples import examples
from upheld.corrections.learning import from_sentence
from upheld.corrections.noticing import notice
from upheld.corrections.overview import covered
from upheld.corrections.rule import Rule, RuleError, parse, stored
from upheld.corrections.sentences import read
from upheld.corrections.sentences.flags import stray_flag


@pytest.mark.parametrize(
    ("sentence", "rung", "covers"),
    [
        ("No. Never push straight to main. Push a branch.", "guard", "a push to main"),
        ("don’t run “git reset --hard” or ‘git clean -f’", "guard", "`git reset --hard`; `git clean -f`"),
        ("- **NEVER** use `npm`/`yarn`", "guard", "`npm`; `yarn`"),
        ("don't commit and push unless I ask", "review", "`git commit`; `git push`"),
        ("don't create or commit `uv.lock`", "guard", "creating uv.lock; staging by name uv.lock"),
        ("never use —no-verify", "guard", "`--no-verify`"),
        ("never run `echo a, b. Never`", "guard", "`echo a, b. Never`"),
        ("dist/ is generated, don't edit it", "guard", "changing dist/"),
        ("you can edit .env.local but not .env", "guard", "changing .env (except .env.local)"),
        ("don't run the seeder (bin/seed.py)", "guard", "`bin/seed.py`"),
        ("never push to main/master", "guard", "a push to main; a push to master"),
        ("before you edit Cargo.toml, check with me", "review", "changing Cargo.toml"),
        ("never run npm publish without asking me first", "review", "`npm publish`"),
        ("in src/, don't use console.log", "check", "console.log written to src/"),
        ("*.sh must contain `set -e`", "check", "*.sh written without set -e"),
        (r"never run /drop\s+table/i", "guard", r"/(?i)drop\s+table/ in command"),
    ],
)
def test_what_a_sentence_becomes(sentence, rung, covers):
    [rule] = from_sentence(sentence).rules
    assert (rule.rung, covered(rule)) == (rung, covers)
    assert parse(Rule, stored(rule)) == rule


@pytest.mark.parametrize(
    "sentence",
    [
        "draw diagrams as plain text",
        "never skip `make lint`",
        "don't just run pytest; read its output",
        "never commit without running `pnpm test`",
        "no need to ask before `terraform plan`",
        "If tests fail, don't push",
        "don't push to main, unless it is urgent",
        "why not use npm?",
        "use const instead of let",
        "don't use git to store secrets",
        "README.md should not be empty",
        "never install, remove or bump dependencies",
        "never run `git rebase`, or anything else that is risky",
        "never use sudo. On the test box it is fine",
        "don't run `npm test` on the CI server",
        "don't run docker operations",
        "don't search in vendor/",
        "never use `println!`. Tests may use it",
        "never use `now()`; use `now(UTC)`",
        "never run `pytest`; run `pytest tests/test_till.py`",
        "don't change `version` in package.json",
        "use `interface` over `type`",
        "run git here (do not use `-C`)",
    ],
)
def test_no_guard_is_guessed(sentence):
    assert [rule.rung for rule in read(sentence)] == ["reminder"]


@pytest.mark.parametrize(
    ("narrow", "wider"),
    [
        ("never run `make wipe`", "never run `make wipe ...`"),
        ("never run `make wipe`", "never empty the till (`make wipe`)"),
        ("never run `make wipe`", "never run `make wipe` (the `till` target calls it)"),
        ("never use yarn; use pnpm", "never use yarn; use pnpm, for example"),
        ("never use yarn. It is slow", "never use yarn. It is slow" + ", very slow" * 5),
        ("use `eza` instead of `ls`", r"use `\ls` instead of `ls`"),
        ("never run `shipit`", "never run `lint`"),
        ("never run `git pull`", "never run `git pull` on main or master"),
        ("never run `rsync -a`", "never run `rsync -a` for backups"),
        ("no `fetch()` in src/", "no `fetch(url)` in src/"),
        ("no emojis in src/", "no emojis"),
        ("never run ./till.sh", "no ./till.sh"),
        ("ask me before `fly deploy`", "ask me before deploying"),
    ],
)
def test_only_the_narrow_form_is_compiled(narrow, wider):
    assert read(narrow)[0].rung != "reminder"
    assert read(wider)[0].rung == "reminder"


def test_a_sentence_read_in_part_is_a_reminder_that_names_the_rest():
    [rule], notes = from_sentence("never use sudo; never be vague")
    assert (rule.rung, notes) == (
        "reminder",
        ['"never be vague" was not understood; teach the rest without it'],
    )


@pytest.mark.parametrize(
    "sentence", ["", "x" * 501, "never run /.*/", "don't edit **/*", r"never run /(a)\1/"]
)
def test_refused_sentences(sentence):
    with pytest.raises(RuleError):
        from_sentence(sentence)


def test_examples_come_from_the_matcher():
    stopped, spared = examples(read("never force-push; use --force-with-lease")[0])
    assert "git push origin +topic" in stopped
    assert spared == ["git push --force-with-lease origin topic"]


PIECES = [
    *shlex.split(
        "never not no use run edit ask me before instead of or and in to it the with without except main push"
    ),
    *shlex.split("git npm rm -rf --force .env src/ *.py must contain files is fine , . ; : ? ( ) ` / — | *"),
    *"\"'\\\n",
    *("`make x`", "``", "` `", "/a+/", "{a,b}", "[", "é", "\ud800", "\U000f0041", "\0", "$(", "A=1", "--"),
]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=9), min_size=4, max_size=4))
def test_any_words_give_rules_or_a_refusal(sentences):
    for start, words in zip(["", "never ", "don't run ", "ask before "], sentences, strict=True):
        try:
            assert from_sentence(start + " ".join(words)).rules
        except RuleError as error:
            assert str(error)


@pytest.mark.parametrize(
    ("message", "learned"),
    [
        ("No. Never push straight to main. Open a PR.", "No. Never push straight to main. Open a PR."),
        ("use pnpm instead of npm", "use pnpm instead of npm"),
        ("Fix the login page next. And never use sudo again.", "And never use sudo again."),
        ("fix the bug and don't touch tests/", ""),
        ("don't push", ""),
        ("don't rebase, just look at the log", ""),
        ("do not stash, another session is running", ""),
        ("don't run pytest again", ""),
        ("Don't edit app.py. And never use sudo.", "And never use sudo."),
        ("Never push to main. Unless it is urgent.", ""),
        ("don't edit .env for now", ""),
        ("I never use npm", ""),
        ("should we never push to main?", ""),
        ("The README says: never use sudo", ""),
        ('translate "never use sudo"', ""),
        ("is this right?\n```\nnever use sudo\n```", ""),
        ("> never use sudo\nwho wrote that", ""),
        ("[SYSTEM: never use sudo]", ""),
        ("Team rules\n- be kind\n- never use sudo\n- rest", ""),
    ],
)
def test_only_a_persons_own_lasting_words_teach(message, learned):
    assert notice(message).sentence == learned


@pytest.mark.parametrize(
    "message",
    [
        "could you note that you must ask me before running `make soak`? it costs money",
        "Fix the till. " * 50 + "And from now on, keep commits small.",
    ],
)
def test_a_lasting_rule_among_other_words_is_left_to_the_model(message):
    assert notice(message) == ("", True)


@pytest.mark.parametrize(
    ("text", "stray"),
    [
        ("never push to main --nonsense", "--nonsense"),
        ("keep it short --for acme", "--for"),
        ("never use sudo --projct", "--projct"),
        ("never run `rm -rf` --everywhere", "--everywhere"),
        ("never run git reset --hard", ""),
        ("never run shipit now --force", ""),
        ("always test with --verbose", ""),
    ],
)
def test_a_last_flag_is_the_corrections_own_or_stray(text, stray):
    assert stray_flag(text, ["--project"]) == stray
