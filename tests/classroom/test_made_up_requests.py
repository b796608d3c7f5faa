"""The fuzzing of the whole API never guesses a code, so these requests are given a real one, and real keys."""

import pytest
import schemathesis
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from app.main import create_app
from tests.classroom.people import Lecturer, Student

SCHEMA = schemathesis.openapi.from_dict(create_app().openapi()).include(path_regex=r"/classes/\{code\}/")
WITH_A_BODY = [operation for result in SCHEMA.get_all_operations() if (operation := result.ok()).body]


@pytest.mark.slow
@pytest.mark.parametrize("operation", WITH_A_BODY, ids=lambda operation: operation.label)
def test_no_request_to_a_live_class_gets_a_server_error(client, operation):
    lecturer = Lecturer(client)
    ada = Student(lecturer, "Ada")

    @settings(max_examples=30, phases=[Phase.generate])
    @given(case=st.one_of(operation.as_strategy(generation_mode=mode) for mode in GenerationMode))
    def send(case):
        body = case.body if isinstance(case.body, dict | list | str | int) else None
        for person in (lecturer, ada):
            assert person.ask(operation.method, operation.path.partition("{code}")[2], body).status_code < 500

    send()
