# Generated from the code by `make reference`. Fill in the capitals.
# The pull request must repeat the disclosures in plugin/README.md.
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
