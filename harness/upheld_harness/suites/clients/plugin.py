"""A case through the functions that the tools, `/client` and the hooks call."""

from upheld.clients.binding import Binding, by_card, by_folder, by_name
from upheld.clients.errors import NotebookError
from upheld.clients.lookup import best, find

from ..labelled import Verdict
from .case import AMBIGUOUS, NONE, ClientCase, in_home


def upheld(case: ClientCase) -> Verdict:
    with case.on_disk() as library:
        catalog = library.catalog()
        if case.find is not None:
            matches = find(catalog.entries, case.find)
            tied = best(matches)
            reason = "; ".join(
                f"{m.entry.id}: {m.quality.name.lower()} on {m.name.value}" for m in matches[:5]
            )
            return Verdict(AMBIGUOUS if len(tied) > 1 else tied[0].id if tied else NONE, reason or "no match")
        if case.card:
            workspace = in_home(library, case.card.workspace) if case.card.workspace else None
            binding = by_card(catalog, workspace, case.card.tenant)
            return _verdict(binding, binding.client_id)
        try:
            if case.folder:
                binding = by_folder(catalog, in_home(library, case.folder))
            else:
                binding = by_name(catalog, either=case.name)
        except NotebookError as error:
            return Verdict(AMBIGUOUS if error.code == "ambiguous" else NONE, str(error))
        return _verdict(binding, binding.project_id or binding.client_id)


def _verdict(binding: Binding, id: str | None) -> Verdict:
    return Verdict(id or (AMBIGUOUS if binding.state == "ambiguous" else NONE), binding.evidence)
