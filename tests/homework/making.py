from app.homework.problems.generation import Generator
from app.homework.problems.kinds import Conventions, ProblemOptions
from app.homework.problems.problem import Problem
from tests.homework.by_hand import typed, work

OTHER_CONVENTIONS = {"tie": "mistake", "coding": "-1/+1", "loss": "mse", "reduction": "sum", "bias": "theta"}
VARIED = [
    ({"kind": "forward"}, {}),
    ({"kind": "forward", "activation": "relu", "hidden": 3}, {"bias": "w0"}),
    ({"kind": "perceptron"}, {}),
    ({"kind": "perceptron", "learning_rate": 0.1, "inputs": 3}, {"tie": "silent", "bias": "w0"}),
    ({"kind": "perceptron", "steps": 10}, OTHER_CONVENTIONS),
    ({"kind": "perceptron"}, {"tie": "mistake"}),
    ({"kind": "delta"}, {}),
    ({"kind": "delta", "steps": 3, "batch": 3}, OTHER_CONVENTIONS),
    ({"kind": "logistic", "steps": 2}, {}),
    ({"kind": "logistic", "batch": 2}, {"coding": "-1/+1"}),
    ({"kind": "backprop"}, {}),
    ({"kind": "backprop", "steps": 2, "activation": "relu"}, {}),
    ({"kind": "backprop", "batch": 2}, OTHER_CONVENTIONS),
]
# Exercise 4.7 of Mitchell's Machine Learning.
MITCHELL = {
    "data": {"x": [[1, 0], [0, 1]], "y": [1, 0]},
    "model": {
        "hidden": [1],
        "activation": "sigmoid",
        "layers": [{"weights": [[0.1, 0.1]], "bias": [0.1]}, {"weights": [[0.1]], "bias": [0.1]}],
    },
    "training": {"learning_rate": 0.3, "momentum": 0.9, "batch_size": 1, "order": "given", "loss": "squared"},
}
THREE_CLASSES = {"data": {"x": [[1, 2], [2, -1], [-1, -1]], "y": ["b", "c", "a"]}, "training": {"multiclass": "argmax"}}


def problems(options, conventions=None, count=5, seed=1):
    generator = Generator(1, ProblemOptions(**options), Conventions(**conventions or {}))
    return [Problem(generator.outline, numbers) for numbers in generator.numbers(count, seed)]


def as_json(problem):
    return problem.outline.model_dump(exclude_none=True) | {"setup": problem.numbers.setup}


class Course:
    """A lecturer's homework, over the API."""

    def __init__(self, client, headers=None, **fields):
        body = {"students": ["Ada", "Bo"], "seed": 1, "problems": [{"kind": "perceptron"}, {"kind": "backprop"}]}
        reply = client.post("/api/v1/homework", json=body | fields, headers=headers)
        assert reply.status_code == 201, reply.text
        self.client, self.made = client, reply.json()
        self.api, self.page = f"/api/v1/homework/{self.made['id']}", self.made["url"]
        self.key = {"Authorization": f"Bearer {self.made['key']}"}

    def address(self, student=0):
        return f"{self.api}/papers/{self.made['students'][student]['token']}"

    def paper(self, student=0):
        return self.client.get(self.address(student)).json()

    def save(self, answers, student=0, **options):
        return self.client.put(f"{self.address(student)}/answers", json={"answers": answers}, **options)

    def close(self):
        assert self.client.post(f"{self.api}/close", headers=self.key).status_code == 204

    def state(self):
        return self.client.get(self.api, headers=self.key).json()

    def scores(self):
        return [student["score"] for student in self.state()["students"]]

    def change(self, **fields):
        return self.client.patch(self.api, json=fields, headers=self.key)

    def change_paper(self, student, **fields):
        return self.client.patch(self.address(student), json=fields, headers=self.key)

    def solution(self, student=0):
        return typed({cell: value for one in self.paper(student)["problems"] for cell, value in work(one).items()})

    def sees_the_key(self, student):
        url = self.made["students"][student]["url"]
        in_the_playground = self.client.get(f"{url}/playground/1", follow_redirects=False).status_code != 403
        assert in_the_playground == ('class="worked"' in self.client.get(url).text)
        return in_the_playground
