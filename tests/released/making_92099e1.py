"""Records what 92099e1 stores for a lecturer and their students: in its database, a link, a key file and a browser.

From a checkout of that release, with this file's path: `PYTHONPATH=. python making_92099e1.py FOLDER`.
The database is copied as it lies, free pages and all. A folder that is committed is never made again.
"""

import gzip
import json
import re
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.browser.chromium import launch
from tests.browser.classroom import join
from tests.browser.visitor import LAPTOP, command, counter, downloaded, on_screen, press
from tests.classroom.people import API, Person, Student, threshold
from tests.homework.by_hand import typed, work
from tests.servers import Server

TREES = "height,girth,soil,kind\n" + "".join(
    f"{height + row % 4}.5,{girth + row * 7 % 5}00,{('clay', 'sand', 'peat')[row % 3]},{kind}\n"
    for row, (height, girth, kind) in enumerate([(2, 1, "ash"), (11, 9, "birch")] * 8)
)
OWN_POINTS = {"x": [[0, 0], [1, 0.5], [7.125, -3.375], [2, 2], [0.5, 3]], "y": [0, 0, 1, 1, 1]}
STORAGE = "() => ({local: {...localStorage}, session: {...sessionStorage}})"


def call(person, method, path, body=None):
    reply = person.client.request(method, API + path, json=body, headers=person.headers)
    assert reply.is_success, reply.text
    return reply.json() if "json" in reply.headers.get("content-type", "") and reply.content else reply.text


def _named_runs(lecturer, page):
    def made(setup, *moves):
        run = lecturer.touch(call(lecturer, "POST", "/runs", setup)["id"])
        for method, path, body in moves:
            call(lecturer, method, f"/runs/{run}/{path}", body)
        return run

    def step(count):
        return "POST", "step", {"count": count}

    add, erase = ("POST", "points", {"x": [0.5, -0.25], "y": 1}), ("DELETE", "points/2", None)
    runs = {
        "Before an edit": made({"data": {"name": "moons", "points": 16}}, step(3), add, step(2), step(-4)),
        "With an erased row": made({"data": OWN_POINTS}, step(3), erase, step(2)),
    }
    page.goto("/")
    page.locator("input[type=file]").first.set_input_files(
        {"name": "trees.csv", "mimeType": "text/csv", "buffer": TREES.encode()}
    )
    expect(page.locator("#table-outcome")).to_contain_text("16 rows")
    expect(page.get_by_label("Scale the features")).to_be_checked()
    press(page, "Use this data")
    counter(page, "points", 16)
    command(page, do="step", count=20)
    runs["Trees from a file"] = re.search(r"/runs/(\w+)", page.url)[1]
    for name, run in runs.items():
        call(lecturer, "PATCH", f"/runs/{run}", {"name": name})
    return runs


def _frozen_copy(lecturer):
    run = lecturer.touch("preset.circle", do="step", count=3)
    frozen = re.search(r"/runs/(\w+)", lecturer.client.post(f"/files/frozen/{run}", headers=lecturer.headers).text)[1]
    call(lecturer, "DELETE", f"/runs/{run}")
    return frozen


def _homework(lecturer, student, title, count=3):
    """The first student gets every cell right, the second makes a slip, and the others do not start."""
    students = [
        {"name": f"{title} student {n}", "id": f"00{n}", "email": f"{title}{n}@example.edu"} for n in range(count)
    ]
    problems = [{"kind": "perceptron"}, {"kind": "backprop"}]
    made = call(lecturer, "POST", "/homework", {"title": title, "students": students, "problems": problems})
    paths = [f"/homework/{made['id']}/papers/{one['token']}" for one in made["students"]]
    for path, person, habit in zip(paths, (student, Person(lecturer.client)), (None, "bias_forgotten"), strict=False):
        cells = [work(problem, habit=habit) for problem in call(person, "GET", path)["problems"]]
        call(person, "PUT", f"{path}/answers", {"answers": typed(cells[0] | cells[1])})
    return f"/homework/{made['id']}", paths


def _students_browser(page, code, paper):
    """In a class, with a solved step and a run. A point and an answer are still waiting to be sent."""
    join(page, code, "Wren")
    page.goto("/lessons/gates/1")
    command(page, **threshold(1))
    page.goto("/runs/preset.xor")
    page.mouse.click(*on_screen(page, 500, 500))
    counter(page, "points", 5)
    run = re.search(r"/runs/(\w+)", page.url)[1]
    page.wait_for_function("() => !Object.keys(localStorage).some((name) => name.includes('outbox'))")
    page.route(re.compile("/(commands|answers)$"), lambda route: route.abort())
    page.mouse.click(*on_screen(page, 400, 600))
    page.goto(paper)
    cell = page.locator(".cell input").first
    cell.fill("0.25")
    return page.evaluate(STORAGE) | {"run": run, "paper": paper, "cell": cell.get_attribute("name")}


def _record(server, client, browser, folder):
    page = browser.new_page(base_url=server.url, viewport=LAPTOP)
    page.goto("/work")
    page.click("#key summary")
    key_file = downloaded(page, page.locator("#download-key")).read_text("utf-8")
    (folder / "halfplane-key.txt").write_text(key_file, "utf-8")
    lecturer = Person(client)
    lecturer.key = key_file.split()[0]
    lecturer.headers = {"Authorization": f"Bearer {lecturer.key}"}
    lecturer.code = call(lecturer, "POST", "/classes", {"run": "lesson.gates.1"})["code"]
    heron, finch = Student(lecturer, "Heron"), Student(lecturer, "Finch")
    heron.work("lesson.gates.1", **threshold(1))
    finch.work("lesson.gates.1", **threshold(0.1))

    runs, frozen = _named_runs(lecturer, page), _frozen_copy(lecturer)
    homework = {title: _homework(lecturer, heron, title) for title in ("Open", "Closed")}
    call(lecturer, "POST", f"{homework['Closed'][0]}/close")
    students_page = browser.new_page(base_url=server.url, viewport=LAPTOP)
    storage = _students_browser(students_page, lecturer.code, homework["Open"][1][2])
    students_page.close()
    call(lecturer, "DELETE", _homework(lecturer, finch, "Deleted", count=40)[0])

    def described(run):
        return {"id": run, "state": call(lecturer, "GET", f"/runs/{run}")}

    record = {
        "key": lecturer.key,
        "student_key": heron.key,
        "class": {"code": lecturer.code, "wall": lecturer.do("GET", "/wall")},
        "runs": {
            name: described(run) | {"document": call(lecturer, "GET", f"/runs/{run}/export")}
            for name, run in runs.items()
        },
        "frozen": described(frozen),
        "link": described(
            call(lecturer, "GET", f"/runs/{lecturer.touch('preset.spiral', do='step', unit='epoch', count=40)}/link")[
                "url"
            ].rpartition("/")[2]
        ),
        "homework": {
            title: {
                "path": path,
                "state": call(lecturer, "GET", path),
                "marks": call(lecturer, "GET", f"{path}/marks.csv"),
                "papers": {paper: call(lecturer, "GET", paper) for paper in papers},
            }
            for title, (path, papers) in homework.items()
        },
        "listed": call(lecturer, "GET", "/runs")["runs"],
        "browser": storage,
    }
    return record, lecturer


def states_on_the_way(person, run):
    """On past any later edit, back to the start, and on again."""
    states = (call(person, "POST", f"/runs/{run}/step", {"count": count}) for count in (8, -100, 30))
    return [{name: state[name] for name in ("status", "step", "updates", "layers", "history")} for state in states]


def make(folder):
    expect.set_options(timeout=30_000)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        live = Path(scratch, "live.db")
        with Server(f"sqlite:///{live}") as server, server.client() as client:
            record, lecturer = _record(server, client, launch(playwright, ("chromium-headless-shell",)), folder)
            with closing(sqlite3.connect(live)) as database:
                assert not database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
            stored = live.read_bytes()
            for run in record["runs"].values():
                run["states"] = states_on_the_way(lecturer, run["id"])
            record["prediction"] = call(
                lecturer, "POST", f"/runs/{run['id']}/predict", {"x": run["state"]["setup"]["data"]["x"][:4]}
            )
    for name, content in {"halfplane.db": stored, "record.json": json.dumps(record).encode()}.items():
        (folder / f"{name}.gz").write_bytes(gzip.compress(content, mtime=0))


if __name__ == "__main__":
    make(Path(sys.argv[1]))
