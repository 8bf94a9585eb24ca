"""The schema, and Schemathesis against it in this process. `FUZZ_EXAMPLES=200` makes the run a long one."""

import os
import re
from collections import Counter

import pytest
import schemathesis
from django.core.cache import cache
from django.core.management import call_command
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.core.failures import FailureGroup
from schemathesis.specs.openapi import checks

from filmtrust.api.urls import urlpatterns
from filmtrust.wsgi import application
from tests.site.api.conftest import real_values

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 3))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
    checks.negative_data_rejection,
]
ROUTES = {"/api/v1/" + re.sub(r"<\w+:(\w+)>", r"{\1}", str(route.pattern)): route for route in urlpatterns}


@pytest.fixture
def same_connection():
    """A request would close the connection that holds the test's transaction."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def use_real_ids(case, path, film):
    """In the parts of a request that are meant to be valid. Random ids would find nothing."""
    valid = {part.value for part, about in case.meta.components.items() if about.mode.is_positive}
    if path and "path" in valid:
        case.path_parameters = path
    for part in valid & {"query", "body"}:
        if isinstance(values := getattr(case, part), dict) and "film" in values:
            values["film"] = [film] if isinstance(values["film"], list) else film


def test_the_schema_is_valid_and_has_no_warnings(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")


def test_the_docs_are_served_from_here_and_relax_only_images(visitor):
    docs, page = visitor.get("/api/v1/docs/"), visitor.get("/accounts/login/")
    policies = [set(response["Content-Security-Policy"].split("; ")) for response in (docs, page)]
    assert policies[0] ^ policies[1] == {"img-src 'self'", "img-src 'self' data:"}
    files = re.findall(r'<(?:script|link)[^>]* (?:src|href)="([^"]+)', docs.text)
    assert {(path[:8], visitor.get(path).status_code) for path in files} == {("/static/", 200)}


def test_schemathesis_finds_no_error_and_no_departure(api, ids, same_connection):
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", application)
    schema.config.generation.update(with_security_parameters=False)
    statuses, answered, failures = Counter(), set(), {}

    def fuzz(operation, mode):
        route = ROUTES[operation.path]
        real = {name: route.pattern.converters[name].to_url(value) for name, value in real_values(route, ids).items()}

        @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy(generation_mode=mode), st.sampled_from([True, True, True, False]))
        def run(case, is_real):
            if is_real:
                use_real_ids(case, real, ids["film_id"])
            cache.clear()
            with transaction.atomic():
                response = case.call(headers={"Authorization": f"Bearer {api.token}", "Accept-Encoding": "identity"})
                transaction.set_rollback(True)
            try:
                case.validate_response(response, checks=CHECKS)
            except FailureGroup as failure:
                failures[operation.label] = failure.message
            statuses[response.status_code] += 1
            if response.status_code < 300:
                answered.add(operation.label)

        run()

    operations = [result.ok() for result in schema.get_all_operations()]
    for operation in operations:
        fuzz(operation, GenerationMode.POSITIVE)
        if operation.body or operation.query:
            fuzz(operation, GenerationMode.NEGATIVE)
    print(len(operations), "operations;", statuses, "; never 2xx:", {one.label for one in operations} - answered)
    assert not failures, "\n".join(f"{label}: {message[:1000]}" for label, message in failures.items())
    assert len(answered) > 0.75 * len(operations)
