# Generated from the code by `make reference`.
name: upheld
version: 0.1.0
description: 'Tell your agents once, and it holds: rulings that veto a repeated question, guards made from your
  corrections, checks on claims such as ''tests pass'', and a client notebook.'
author: The Upheld maintainers
license: MIT
provides_tools:
- engagements_bind
- engagements_context
- engagements_create
- engagements_find
- engagements_update
- trust_ladder_learn
- trust_ladder_task
provides_hooks:
- on_session_end
- on_session_finalize
- post_tool_call
- pre_llm_call
- pre_tool_call
- pre_verify
- subagent_start
- transform_llm_output
- transform_tool_result
provides_middleware:
- llm_execution
- tool_request
config_schema:
  clients.enabled:
    type: bool
    default: true
    description: Offer the notebook's tools, and bind sessions and cards to clients.
  clients.library_root:
    type: str
    default: ''
    description: 'The library''s folder, as an absolute path. If empty: this profile''s Engagements library if it
      has one, else a library that all profiles share.'
  clients.auto_bind:
    type: bool
    default: true
    description: Bind a session or a card by its folder. A card's tenant always binds.
  clients.banner:
    type: bool
    default: true
    description: Give the model the client's summary, contacts and preferences when a binding changes.
  clients.labels.client:
    type: str
    default: Client
    description: Your word for a client, such as Account.
  clients.labels.project:
    type: str
    default: Project
    description: Your word for a project, such as Matter.
  corrections.enabled:
    type: bool
    default: true
    description: Apply rules and verified tasks, and protect their files from the model.
  corrections.mode:
    type: str
    default: enforce
    choices:
    - enforce
    - observe
    description: Stop a call that breaks a rule, or only log it in the ledger.
  corrections.inject_rules:
    type: bool
    default: true
    description: Remind the model of the rules at the start of each turn.
  corrections.auto_learn:
    type: bool
    default: true
    description: Turn a clear, lasting correction typed in chat into a rule at once.
  corrections.ask_model:
    type: bool
    default: true
    description: When /teach cannot read a sentence, send it to your model for a matcher. One call a sentence.
  corrections.correction_nudge:
    type: bool
    default: true
    description: Ask the model to record a correction that was not learned.
  corrections.notify_catches:
    type: bool
    default: true
    description: Show one line in the chat for each blocked call.
  corrections.max_injected_rules:
    type: int
    default: 20
    description: The most rules to repeat in a turn. Reminders come first.
  rulings.enabled:
    type: bool
    default: true
    description: Give workers the board's rulings, and check their blocks.
  rulings.veto:
    type: str
    default: enforce
    choices:
    - enforce
    - advisory
    description: Refuse a question that a ruling settles, or let it through with the ruling attached.
  rulings.judge:
    type: bool
    default: true
    description: 'Let a model decide, in one call, whether a ruling settles a question. Off: only words are compared.'
  rulings.judge_seconds:
    type: int
    default: 15
    description: How long to wait for the judge before only words are compared.
  rulings.remind:
    type: bool
    default: true
    description: Remind a vetoed worker once if it ends in plain text. Adds a tool call to a provider response.
  rulings.restore:
    type: bool
    default: true
    description: Block the card with its question if a vetoed worker exits unfinished.
  rulings.guard:
    type: str
    default: scoped
    choices:
    - scoped
    - strict
    description: Refuse a worker's calls that touch the store; strict also refuses execute_code and process input.
  rulings.scope:
    type: str
    default: board
    choices:
    - board
    - profile
    description: Share rulings among all profiles on a board, or keep this profile's to itself.
  claims.enabled:
    type: bool
    default: true
    description: Check final replies and Kanban hand-offs against the session's tool calls.
  claims.mode:
    type: str
    default: observe
    choices:
    - observe
    - annotate
    - gate
    description: Tell only the agent, on its next turn; also add a footer to the reply; or also send a contradicted
      Kanban completion back once. A card shows its flags in every mode.
