"""Deciding which client a session or a card works for. A tie is reported, and never broken by a guess."""

from pathlib import Path
from typing import Literal, NamedTuple

from ..text import one_line
from .catalog import Catalog, Claim
from .errors import NotebookError
from .lookup import Quality, best, find, named, of_kind, resolve
from .record import Entry

State = Literal["bound", "unbound", "ambiguous", "invalid"]
Method = Literal["explicit", "folder", "tenant"]


class Binding(NamedTuple):
    state: State
    evidence: str
    """Why, in words for the user."""
    method: Method | None = None
    client: Entry | None = None
    """Set only in the state `bound`."""
    project: Entry | None = None
    candidates: tuple[Entry, ...] = ()

    @property
    def client_id(self) -> str | None:
        return self.client.id if self.client else None

    @property
    def project_id(self) -> str | None:
        return self.project.id if self.project else None


def by_ids(catalog: Catalog, client: str, project: str | None, method: Method, evidence: str) -> Binding:
    """Invalid if either record has gone, is malformed, or no longer belongs with the other."""
    for id, kind in ((client, "client"), (project, "project")):
        entry = catalog.by_id.get(id or "")
        if entry and entry.problems:
            return Binding("invalid", str(entry.error()))
        if id and (entry is None or entry.kind != kind):
            return Binding("invalid", f"the {kind} {id} is no longer in the library")
    own = catalog.by_id.get(project or "")
    if own and own.client != client:
        return Binding("invalid", f"the project {project} belongs to {own.client}, not to {client}")
    return Binding("bound", evidence, method, catalog.by_id[client], own)


def by_name(
    catalog: Catalog, *, client: str | None = None, project: str | None = None, either: str | None = None
) -> Binding:
    """What a person or the agent chose. Raises unless it names sound records exactly."""
    owner = resolve(catalog, client, "client").id if client else None
    if project:
        chosen = resolve(catalog, project, "project", client=owner)
    else:
        chosen = resolve(catalog, owner or either or "")
    own = chosen.id if chosen.kind == "project" else None
    binding = by_ids(catalog, owner or chosen.client or chosen.id, own, "explicit", "chosen by name")
    if binding.state != "bound":
        raise NotebookError("invalid_binding", f"Not bound: {binding.evidence}.")
    return binding


def by_folder(catalog: Catalog, folder: Path | None) -> Binding:
    """Bound if exactly one active project lists `folder` or a folder above it."""
    if folder is None:
        return Binding("unbound", "no folder is known for this session")
    return _by_claims(catalog, catalog.claims_on(folder))


def by_card(catalog: Catalog, workspace: Path | None, tenant: str | None) -> Binding:
    """The tenant must name a client exactly, and the workspace must not be only another client's."""
    claims = catalog.claims_on(workspace) if workspace else []
    if not tenant or not tenant.strip():
        return _by_claims(catalog, claims)
    tenants = named(of_kind(catalog, "client"), tenant)
    said = f"the card's tenant is {one_line(tenant, 80)}"
    projects = tuple(claim.project for claim in claims)
    owners = {project.client for project in projects}
    if len(tenants) > 1:
        return Binding("ambiguous", f"{said}, which names several clients", candidates=tuple(tenants))
    meant = tenants or (_hinted_at(catalog, tenant) if claims else [])
    if claims and meant and owners.isdisjoint(entry.client or entry.id for entry in meant):
        evidence = f"{said}, but its workspace belongs to another client"
        return Binding("ambiguous", evidence, candidates=(*meant, *projects))
    if not tenants:
        binding = _by_claims(catalog, claims)
        return binding if claims else binding._replace(evidence=f"{said}, which names no client")
    if tenants[0].problems:
        return Binding("invalid", str(tenants[0].error()))
    own = [project.id for project in projects if project.client == tenants[0].id and not project.problems]
    return by_ids(catalog, tenants[0].id, own[0] if len(own) == 1 else None, "tenant", said)


def _hinted_at(catalog: Catalog, tenant: str) -> list[Entry]:
    """A project's name or a misspelt client's binds nothing, but casts doubt on another's workspace."""
    near = [match for match in find(of_kind(catalog, "client"), tenant) if match.quality != Quality.WITHIN]
    return named(catalog.entries, tenant) or best(near)


def _by_claims(catalog: Catalog, claims: list[Claim]) -> Binding:
    if not claims:
        return Binding("unbound", "no active project lists this folder")
    if len(claims) > 1:
        evidence = f"{len(claims)} active projects list this folder or one above it"
        return Binding("ambiguous", evidence, candidates=tuple(claim.project for claim in claims))
    project, location = claims[0]
    if project.problems:
        return Binding("invalid", str(project.error()))
    return by_ids(catalog, project.client, project.id, "folder", f"working in {one_line(location, 200)}")
