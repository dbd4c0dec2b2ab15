"""Corrections that hold: a sentence becomes a rule, and a rule is applied to every tool call.

| Module | Job |
|---|---|
| `rule`, `paths` | What a rule is, and which paths a glob or a project covers |
| `sentences` | From a sentence to rules |
| `matching` | What a call does, and which rules it breaks |
| `learning`, `proposals`, `noticing` | Rules that are safe to install: from the grammar, a model, or chat |
| `store`: `rulebook`, `tasks`, `ledger` | What is kept on disk |
| `messages`, `overview`, `examples` | What the model and the user are told |

Nothing is imported here, so that reading the settings stays cheap.
"""
