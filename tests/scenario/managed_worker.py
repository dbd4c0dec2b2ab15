"""A `hermes` executable that runs each card as Hermes 0.23's managed worker does, on the installed agent.

It follows agent/managed_worker.py and gateway/session_kanban.py in Hermes's repository: the card's variables
are set before the agent is imported, the agent is built without the terminal's wrapper, the card's text comes
before `work kanban task ID`, and nothing fires `on_session_finalize`. Any other command goes to the real one.
"""

import os
import sys
from pathlib import Path


def work(message):
    os.environ.update(HERMES_SESSION_SOURCE="kanban", HERMES_GATEWAY_SESSION="1")
    from hermes_cli.config import load_config
    from run_agent import AIAgent

    model = load_config()["model"]
    agent = AIAgent(
        model=model["default"],
        provider=model["provider"],
        base_url=model["base_url"],
        api_key=model["api_key"],
        enabled_toolsets=["kanban", "file"],
        platform="kanban",
        quiet_mode=True,
    )
    agent.run_conversation(f"The card's text.\n\n{message}")
    agent.release_clients()


if __name__ == "__main__":
    if messages := [arg for arg in sys.argv if arg.startswith("work kanban task ")]:
        work(messages[0])
    else:
        real = Path(sys.executable).with_name("hermes")
        os.execv(real, [real, *sys.argv[1:]])
