"""The settings under `plugins.entries.upheld.settings.clients`."""

from dataclasses import dataclass

from ..settings import JobSettings, setting


@dataclass(frozen=True)
class Settings(JobSettings):
    job = "clients"

    enabled: bool = setting(True, "")
