"""The notebook's routes, which only read."""

import pytest

from dashboard.world import QUESTION

pytestmark = pytest.mark.hermes


def names(api, **query):
    return [row["name"] for row in api.get("/overview", params=query).json()["rows"]]


def test_clients_are_listed_paged_and_found_by_alias_typo_or_project(api, world):
    world.notebook()
    assert names(api) == ["Harbour Bakery", "Orkney Ferries"]
    assert names(api, offset=1, limit=1) == ["Orkney Ferries"]
    assert [names(api, q=words) for words in ("the ovens", "Orkny Ferries", "menu")] == [
        ["Harbour Bakery"],
        ["Orkney Ferries"],
        ["Menu Site"],
    ]


def test_files_that_cannot_be_listed_are_named_once_and_hide_no_project(api, world):
    world.notebook()
    world.record("copy.md", engagements="client", id="harbour", name="Harbour Again")
    unlisted = api.get("/overview").json()["unlisted"]
    assert sorted(each["path"] for each in unlisted) == ["broken.md", "copy.md", "hb.md"]
    assert names(api) == ["Orkney Ferries", "Menu Site"]
    assert api.get("/doctor").json()["errors"] == 3


def test_a_search_names_a_client_whose_file_is_broken(api, world):
    world.notebook()
    world.record("skye.md", engagements="client", id="skye", name="Skye Salt", status=["odd"])
    reply = api.get("/overview", params={"q": "skye"}).json()
    assert (reply["rows"], [each["path"] for each in reply["broken"]]) == ([], ["skye.md"])


def test_a_record_shows_its_sections_and_which_folders_exist(api, world):
    world.notebook()
    record = api.get("/record/harbour").json()
    assert record["sections"][0]["text"].startswith("Sourdough")
    assert [each["state"] for each in record["projects"][0]["locations"]] == ["found", "missing"]
    assert [api.get(f"/record/{id}").status_code for id in ("%2e%2e", "..%5Cx", "nameless")] == [
        404,
        404,
        400,
    ]


def test_a_library_not_yet_made_differs_from_one_that_cannot_be_read(api, world):
    assert api.get("/overview").json()["state"] == "empty"
    assert api.get("/session?id=s1").json()["state"] == "unbound"
    world.configure(clients={"library_root": "relative"})
    reply = api.get("/overview").json()
    assert (reply["state"], "absolute path" in reply["message"]) == ("unreadable", True)


def test_a_ruling_can_be_one_clients_and_a_clients_card_saves_its_own(api, world):
    world.notebook()
    api.post("/boards/default/rulings", json={"question": QUESTION, "ruling": "CSV.", "client": "The Ovens"})
    card = world.asking(QUESTION, tenant="orkney")
    [entry] = api.get("/inbox").json()["rows"]
    assert (entry["client"], entry["related"], entry["twins"]) == ("orkney", [], [])
    api.post("/boards/default/answers", json={"task_id": card, "rev": entry["rev"], "text": "Parquet."})
    rows = api.get("/boards/default/rulings").json()["rows"]
    assert [(row["client"], row["ruling"]) for row in rows] == [("orkney", "Parquet."), ("harbour", "CSV.")]


@pytest.mark.parametrize("filled", [False, True])
def test_no_reading_creates_or_changes_a_file(app, api, world, filled):
    ids = {"record": "harbour"}
    if filled:
        world.notebook()
        world.rule(QUESTION, "CSV.")
        world.teach("never push to main")
        world.verify("tests", "make test", 0)
        ids["cards"] = world.asking(QUESTION, tenant="orkney")
    from hermes_cli.config import load_config_readonly

    load_config_readonly()  # Hermes lays out its own home on first use.
    if filled:  # Rules written without the host, as by an earlier version, are tied to their profile once.
        api.get("/rules")
    before = world.files()
    routes = [path for path, methods in app.openapi()["paths"].items() if "get" in methods]
    for route in routes:
        path = route.format(board="default", id=ids.get(route.split("/")[-2], "P-1"))
        assert api.get(path, params={"id": "s1"}).status_code in ((200,) if filled else (200, 400, 404)), path
    assert world.files() == before
