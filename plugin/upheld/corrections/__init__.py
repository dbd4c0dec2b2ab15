"""Corrections that hold: a sentence becomes a rule, and a rule is applied to every tool call.

| Module | Job |
|---|---|
| `rule` | What a rule is |
| `sentences` | From a sentence to rules |
| `matching` | What a call does, and which rules it breaks |
| `learning`, `noticing` | Rules from the model, with proof; rules from chat |
| `rulebook`, `tasks`, `ledger` | The stores |
| `messages`, `overview` | What the model and the user are told |

Nothing is imported here, so that reading the settings stays cheap.
"""
