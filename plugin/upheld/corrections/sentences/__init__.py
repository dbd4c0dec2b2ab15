"""From what a person says to rules, with no model.

>>> [rule] = read("never force-push or run `git reset --hard`")
>>> rule.rung, [match.pattern for match in rule.matches]
('guard', ['*', 'git reset --hard'])

`quoting` hides quoted text from the grammar, `clauses` splits a sentence, `stances` says whether a clause
forbids, asks for approval or permits, `conditions` takes off its ending, and `targets` reads what is left.
`sparing` adds the exceptions, and `doubts` admits only short sentences with nothing passed over.
Whatever is not understood in full becomes a reminder: a guessed guard is worse than none.
"""

from .reading import Reading, read, reading

__all__ = ["Reading", "read", "reading"]
