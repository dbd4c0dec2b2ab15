"""The settings under `plugins.entries.upheld.settings.claims`."""

from dataclasses import dataclass

from ..settings import JobSettings, setting


@dataclass(frozen=True)
class Settings(JobSettings):
    job = "claims"

    enabled: bool = setting(
        True, "Check final replies and Kanban hand-offs against the session's tool calls."
    )
    mode: str = setting(
        "observe",
        "Tell only the agent, on its next turn; also add a footer to the reply; or also send a contradicted"
        " Kanban completion back once. A card shows its flags in every mode.",
        "observe",
        "annotate",
        "gate",
    )
