"""The five tools as the model sees them. They go out with every request, so they are short."""

from typing import Any

_Schema = dict[str, Any]


def _of(kind: str, description: str = "", **more: object) -> _Schema:
    return {"type": kind, **({"description": description} if description else {}), **more}


def _texts(description: str) -> _Schema:
    return _of("array", description, items=_of("string"))


def _tool(name: str, description: str, required: list[str], /, **properties: _Schema) -> tuple[str, _Schema]:
    parameters = _of("object", properties=properties, required=required)
    return name, {"name": name, "description": description, "parameters": parameters}


_KIND = _of("string", enum=["client", "project"])
_SOURCE = _of("string", "Where this came from, such as 'call with Ana, 3 May'.")
_OPERATION = {
    "op": _of(
        "string", enum=["set_property", "replace_section", "append_to_section", "replace_line", "remove_line"]
    ),
    "key": _of("string", "set_property: name, status, client, aliases or locations."),
    "value": _of("string", "For name, status and client."),
    "values": _texts("For aliases and locations: the whole new list."),
    "section": _of("string", "The section's title, for every other op."),
    "body": _of("string", "replace_section: the new text."),
    "text": _of("string", "append_to_section and replace_line: the new text."),
    "match": _of("string", "replace_line and remove_line: part of exactly one line."),
}

SCHEMAS = dict(
    [
        _tool(
            "engagements_find",
            "Look up the user's clients and projects by id, name or alias; typos are allowed. Use it when the"
            " user names a client (skill: upheld:client-work). To find clients in past chats, load the skill"
            " upheld:suggest-clients.",
            [],
            query=_of("string", "Leave out to list everything."),
            kind=_KIND,
            status=_of("string", enum=["active", "paused", "former", "historical"]),
            client=_of("string", "Only this client's projects."),
            limit=_of("integer", "Default 20, at most 100."),
            offset=_of("integer"),
        ),
        _tool(
            "engagements_bind",
            "Bind this session to a client, a project or both, and get the summary, contacts and locations."
            " With neither, binding is turned off.",
            [],
            client=_of("string", "An exact id, name or alias."),
            project=_of("string", "An exact id, name or alias."),
        ),
        _tool(
            "engagements_context",
            "Read a client or project record, and the rev that an update needs.",
            [],
            id=_of("string", "Default: the client that this session is bound to."),
            sections=_texts("Titles to read. Default: all."),
            offset=_of("integer", "The next_offset of the previous page."),
        ),
        _tool(
            "engagements_create",
            "Add a client or a project, once the user has approved a draft (skill: upheld:onboard-client)."
            " Never include passwords or keys.",
            ["kind", "name"],
            kind=_KIND,
            name=_of("string"),
            source=_SOURCE,
            id=_of("string", "Default: made from the name."),
            aliases=_texts("Other names."),
            status=_of("string", "Default: active."),
            client=_of("string", "A project's client."),
            locations=_texts("A project's folders (absolute, or starting with ~) and URLs."),
            sections=_of(
                "object",
                "Title to Markdown text. Client: Summary, Current work, Contacts, Communication preferences,"
                " Locations, Systems of record, History, Unconfirmed. Project: Purpose, Notes.",
                additionalProperties=_of("string"),
            ),
            allow_similar=_of("boolean", "Only after the user confirms that a look-alike is another one."),
        ),
        _tool(
            "engagements_update",
            "Change parts of a record. On a conflict nothing is written: show the user both versions."
            " Never include passwords or keys.",
            ["id", "base_rev", "source", "ops"],
            id=_of("string"),
            base_rev=_of("string", "The rev that you read."),
            source=_SOURCE,
            ops=_of("array", items=_of("object", properties=_OPERATION, required=["op"])),
        ),
    ]
)
