"""Checking what an agent says against what it ran. Deterministic, with no model call.

Hermes imports this package for every tool call, so it imports nothing. Its public names are:

    record    `Record`, `Step`, `step_of`: what a session ran lately
    check     `check(reply, record)`: a `Flag` for each claim that the record does not back
    claim     `Claim`, `Flag`, `shown`
    messages  the words for a footer, a card and the agent
    handoff   `handed_over`: the text that a board call leaves for a person
    store     `StoredRecord`, `first_refusal`: what outlives the process
    log       `FlagLog`: flags without their text

`wording` turns a reply into claims, `work` turns the record's steps into acts, and `rules` compares the two.
The words and patterns that they look for are data, in `words/`.
"""
