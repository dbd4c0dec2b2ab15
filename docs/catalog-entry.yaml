# Generated from the code by `make reference`. Fill in the capitals.
# Disclosures, for the pull request:
# - Asks the worker's own model once about a Kanban question that it cannot decide offline (rulings.judge).
# - Adds one tool call to a provider response to remind a vetoed worker (rulings.remind).
# - Runs the verifier commands that you or the model set, through Hermes's terminal tool.
# - Reads boards, profiles' config.yaml, git's branch files, the client library and, on import, other plugins' data.
# - Writes to its own data folder, the client library, cards and, on import, config.yaml.
# - Imports hermes_cli.kanban_db to release a card, and utils to write a setting. Opens no connection.
name: upheld
repo: REPOSITORY_URL
sha: FULL_40_CHARACTER_COMMIT
subdir: plugin
description: 'Tell your agents once, and it holds: rulings that veto a repeated question, guards made from your
  corrections, checks on claims such as ''tests pass'', and a client notebook.'
maintainer: MAINTAINER
requires_hermes: '>=0.19.0'
capabilities:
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
