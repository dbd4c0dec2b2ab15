"""The settings under `plugins.entries.upheld.settings.clients`."""

from dataclasses import dataclass

from ..settings import JobSettings, setting


@dataclass(frozen=True)
class Settings(JobSettings):
    job = "clients"

    enabled: bool = setting(True, "Offer the notebook's tools, and bind sessions and cards to clients.")
    library_root: str = setting(
        "",
        "The library's folder, as an absolute path. If empty: this profile's Engagements library if it has"
        " one, else a library that all profiles share.",
    )
    auto_bind: bool = setting(True, "Bind a session or a card by its folder. A card's tenant always binds.")
    banner: bool = setting(
        True, "Give the model the client's summary, contacts and preferences when a binding changes."
    )
    client_label: str = setting("Client", "Your word for a client, such as Account.", name="labels.client")
    project_label: str = setting("Project", "Your word for a project, such as Matter.", name="labels.project")

    def label(self, kind: str) -> str:
        return (self.client_label if kind == "client" else self.project_label) or kind.title()
