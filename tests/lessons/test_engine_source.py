import html
import inspect

import pytest

from app.engine import backprop, optimizers, perceptron


@pytest.mark.parametrize(
    ("step", "function"),
    [
        ("perceptron-rule/1", perceptron.learn),
        ("delta-rule/2", optimizers.descend),
        ("delta-rule/2", backprop.layer_gradient),
        ("backpropagation/3", backprop.layer_gradient),
        ("backpropagation/4", backprop.hidden_delta),
    ],
)
def test_a_lesson_shows_the_line_that_does_the_work(client, step, function):
    last_line = inspect.getsource(function).splitlines()[-1].strip()
    assert last_line in html.unescape(client.get(f"/lessons/{step}").text)
