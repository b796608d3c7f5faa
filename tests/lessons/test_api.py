import pytest


def copy_of(client, address):
    figure = client.get(f"/api/v1/lessons/{address}").json()["run"]
    run = client.post(f"/api/v1/runs/{figure}/copy").json()
    path, headers = f"/api/v1/runs/{run['id']}", {"Authorization": f"Bearer {run['key']}"}
    return path, lambda **move: client.post(f"{path}/lesson", json=move, headers=headers)


def test_lessons_are_listed_in_order(client):
    listed = client.get("/api/v1/lessons").json()
    assert [(lesson["url"], lesson["number"]) for lesson in listed[:3]] == [
        ("/lessons/first-look", None),
        ("/lessons/unit", 1),
        ("/lessons/half-plane", 2),
    ]


def test_the_answer_is_given_only_when_asked_for(client):
    assert client.get("/api/v1/lessons/unit/2").json()["answer"] is None
    assert "is −1." in client.get("/api/v1/lessons/unit/2?answer=true").json()["answer"]


def test_a_task_is_solved_with_its_slider_and_can_be_started_again(client):
    path, move = copy_of(client, "gates/1")
    assert "(0,\N{NO-BREAK SPACE}1)" in move(slider="theta", value=0.5).json()["hint"]
    assert move(slider="theta", value=0.75).json() == {"lesson": "gates/1", "solved": True, "hint": None}
    assert client.get(f"{path}/lesson").json()["solved"] is True
    assert move(restart=True).json()["solved"] is False
    assert client.get(path).json()["layers"][0]["bias"] == [-0.25]
    assert move(solve=True).json()["solved"] is True


def test_a_truth_table_is_flipped_and_compiled(client):
    path, move = copy_of(client, "xor/4")
    move(flip=2)
    assert "Compile" in move(flip=4).json()["hint"]
    assert move(button="Compile").json()["solved"] is True
    assert len(client.get(path).json()["layers"][0]["weights"]) == 4


def test_a_prediction_is_answered(client):
    _, move = copy_of(client, "unit/1")
    assert [move(answer=choice).json()["solved"] for choice in "123"] == [False, True, False]


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"slider": "theta"},
        {"slider": "nope", "value": 1},
        {"button": "nope"},
        {"flip": 9},
        {"flip": 0, "solve": True},
    ],
)
def test_a_move_that_the_step_lacks_is_refused(client, body):
    assert copy_of(client, "gates/1")[1](**body).status_code == 422


@pytest.mark.parametrize(
    "path", ["lessons/nope/1", "lessons/gates/0", "lessons/gates/99", "runs/preset.xor/lesson", "runs/lesson.gates.9"]
)
def test_what_is_not_there_is_not_found(client, path):
    assert client.get(f"/api/v1/{path}").status_code == 404


def test_a_step_s_own_figure_cannot_be_changed(client):
    reply = client.post(
        "/api/v1/runs/lesson.gates.1/lesson", json={"solve": True}, headers={"Authorization": "Bearer k"}
    )
    assert reply.status_code == 403
