"""Requests made up from the OpenAPI document, valid and not, never get a 500."""

import os

import pytest
import schemathesis
from fastapi import FastAPI
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from app.main import FEATURES, create_app
from tests.serving.remote import ENDLESS, Remote

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "20"))
SETUPS = [{"data": {"name": "blobs"}}, ENDLESS, {"data": {"name": "line"}}]


def operations():
    """The API's, and those of the pages, which its document leaves out."""
    pages = FastAPI()
    for router in (router for feature in FEATURES for router in feature.routers().pages):
        pages.include_router(router)
    schemas = [schemathesis.openapi.from_dict(app.openapi()) for app in (create_app(), pages)]
    return [result.ok() for schema in schemas for result in schema.get_all_operations()]


def deepen(body, data):
    """Made-up data is nearly always refused, which would leave the rest of the body untried."""
    if not isinstance(body, dict):
        return
    if data and "data" in body:
        body["data"] = data
    # A valid request for a million epochs would only use up its ten seconds.
    for name in ("epochs", "epoch", "step", "count"):
        if type(body.get(name)) is int and 20 < body[name] < 2**63:
            body[name] %= 20


@pytest.mark.parametrize("operation", operations(), ids=lambda operation: operation.label)
def test_no_request_gets_a_server_error(server, operation):
    cases = st.one_of(operation.as_strategy(generation_mode=mode) for mode in GenerationMode)
    sent = set()

    @settings(max_examples=EXAMPLES, phases=[Phase.generate])
    @given(case=cases, setup=st.sampled_from(SETUPS), with_real_data=st.booleans())
    def send(case, setup, with_real_data):
        headers = {}
        deepen(case.body, with_real_data and setup["data"])
        needs_a_run = "run_id" in (case.path_parameters or {})
        if needs_a_run:
            del case.path_parameters["run_id"]
        # Cases that differed only in a made-up run's id are now one request.
        request = repr(
            [needs_a_run and setup, case.path_parameters, case.query, case.headers, case.media_type, case.body]
        )
        if request in sent:
            return
        sent.add(request)
        if needs_a_run:
            run = Remote(client, setup)
            case.path_parameters["run_id"], headers = run.id, {"Authorization": f"Bearer {run.key}"}
        reply = case.call(base_url=server.url, headers=headers, timeout=60)
        assert reply.status_code < 500, server.log[-3000:]

    with server.client() as client:
        send()
