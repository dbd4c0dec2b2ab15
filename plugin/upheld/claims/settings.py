"""The settings under `plugins.entries.upheld.settings.claims`."""

from dataclasses import dataclass

from ..settings import JobSettings, setting


@dataclass(frozen=True)
class Settings(JobSettings):
    job = "claims"

    enabled: bool = setting(True, "")
