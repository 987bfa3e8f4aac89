"""Requests generated from the OpenAPI document get no 5xx, and replies that fit it."""

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from mathkin.web import create_app

TOKEN = "a-token-for-the-tests"  # With one, the name that schemathesis gives the app is served.
CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]


@settings(max_examples=6, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
def send(case):
    case.call_and_validate(headers={"Authorization": f"Bearer {TOKEN}"}, checks=CHECKS)


def test_generated_requests(bank):
    document = schemathesis.openapi.from_asgi("/openapi.json", create_app(bank, token=TOKEN))
    operations = [result.ok() for result in document.get_all_operations()]
    assert len(operations) > 20
    for operation in operations:
        given(operation.as_strategy())(send)()
