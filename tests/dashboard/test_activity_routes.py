"""The routes for the Activity view, over boards that Hermes's own code writes."""

import pytest

from dashboard.world import QUESTION

pytestmark = pytest.mark.hermes


@pytest.fixture
def vetoed(world):
    world.rule(QUESTION, "Parquet.")
    id = world.kanban("create_task", title="A card", assignee="default")
    world.veto(id, QUESTION)
    return id


def kinds(api, **query):
    return [row["kind"] for row in api.get("/activity", params=query).json()["rows"]]


def test_activity_is_filtered_and_paged(api, world, vetoed):
    world.catch("r1", "git push origin main", session="s_1")
    world.flag("tests", "refused", profile="ops", session_id="s_2")
    assert sorted(kinds(api, since="7d")) == ["catch", "claim", "veto"]
    assert kinds(api, kind="catch") == ["catch"]
    assert kinds(api, unreviewed=True) == kinds(api, board="default") == ["veto"]
    assert kinds(api, limit=2, offset=50) == kinds(api)[2:]


def test_a_follow_up_is_offered_once_the_card_has_finished_and_is_made_once(api, world, vetoed):
    def row():
        return api.get("/activity").json()["rows"][0]

    route, body = f"/boards/default/cards/{vetoed}/overturn", {"veto": row()["id"], "follow_up": True}
    assert (row()["offers_follow_up"], api.post(route, json=body).status_code) == (False, 400)
    world.kanban("complete_task", vetoed, summary="Done.")
    assert row()["offers_follow_up"]
    made = {api.post(route, json=body).json()["follow_up"] for _ in range(2)}
    assert made == {*world.kanban("child_ids", vetoed)} == {row()["follow_up"]}
    assert api.get("/summary").json()["precision"]["overturned"] == 1


@pytest.mark.parametrize(
    ("route", "body", "status"),
    [
        ("/activity?since=soon", None, 400),
        ("/activity?kind=odd", None, 400),
        ("/activity?board=..", None, 404),
        ("/summary?since=3000-01-01", None, 400),
        ("/boards/typo/cards/{}/confirm", {}, 404),
        ("/boards/default/cards/%2e%2e/overturn", {}, 400),
        ("/boards/default/cards/{}/overturn", {"veto": "other"}, 400),
        ("/boards/default/cards/{}/overturn", {"text": " "}, 400),
        ("/boards/default/cards/{}/overturn", {"follow_up": "yes"}, 422),
    ],
)
def test_bad_input_is_refused_with_a_reason_and_changes_nothing(api, world, vetoed, route, body, status):
    before = api.get("/activity").json()["rows"]
    if body is None:
        reply = api.get(route)
    else:
        reply = api.post(route.format(vetoed), json={"veto": before[0]["id"], **body})
    assert (reply.status_code, bool(reply.json()["detail"])) == (status, True)
    assert (api.get("/activity").json()["rows"], world.card(vetoed)[1]) == (before, [])
    assert not world.board().log.read().active[0].never
