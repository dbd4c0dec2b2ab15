"""The settings under `plugins.entries.upheld.settings.corrections`."""

from dataclasses import dataclass

from ..settings import JobSettings, setting


@dataclass(frozen=True)
class Settings(JobSettings):
    job = "corrections"

    enabled: bool = setting(True, "Apply rules and verified tasks, and protect their files from the model.")
    mode: str = setting(
        "enforce", "Stop a call that breaks a rule, or only log it in the ledger.", "enforce", "observe"
    )
    inject_rules: bool = setting(True, "Remind the model of the rules at the start of each turn.")
    auto_learn: bool = setting(True, "Turn a clear, lasting correction typed in chat into a rule at once.")
    ask_model: bool = setting(
        True, "When /teach cannot read a sentence, send it to your model for a matcher. One call a sentence."
    )
    correction_nudge: bool = setting(True, "Ask the model to record a correction that was not learned.")
    notify_catches: bool = setting(True, "Show one line in the chat for each blocked call.")
    max_injected_rules: int = setting(20, "The most rules to repeat in a turn. Reminders come first.")
