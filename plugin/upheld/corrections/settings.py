"""The settings under `plugins.entries.upheld.settings.corrections`."""

from dataclasses import dataclass

from ..settings import JobSettings, setting


@dataclass(frozen=True)
class Settings(JobSettings):
    job = "corrections"

    enabled: bool = setting(True, "")
