name: upheld
version: 0.1.0
description: Saves your answer to a Kanban worker as a ruling, and vetoes the repeat question.
author: The Upheld maintainers
license: MIT
provides_hooks:
  - on_session_finalize
  - post_tool_call
  - pre_llm_call
  - pre_tool_call
  - pre_verify
  - transform_tool_result
provides_middleware:
  - llm_execution
  - tool_request
config_schema:
  rulings.enabled:
    type: bool
    default: true
    description: Give workers the board's rulings, check their blocks and protect the store.
  rulings.veto:
    type: str
    default: enforce
    choices: [enforce, advisory]
    description: Refuse a question that a ruling settles, or let it through with the ruling attached.
  rulings.judge:
    type: bool
    default: true
    description: Ask the worker's own model once about a question that the offline stage did not veto.
  rulings.remind:
    type: bool
    default: true
    description: Remind a vetoed worker once if it ends in plain text. Adds one tool call to a provider response.
  rulings.restore:
    type: bool
    default: true
    description: Block the card with its question if a vetoed worker exits without finishing.
  rulings.guard:
    type: str
    default: scoped
    choices: [scoped, strict]
    description: Refuse a worker's calls that touch the store; strict also refuses execute_code and input to processes.
  rulings.scope:
    type: str
    default: board
    choices: [board, profile]
    description: Share rulings among all profiles on a board, or keep this profile's to itself.
