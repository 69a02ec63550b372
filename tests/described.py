"""Holds every reply of the API, in every test, to the shape and status that the description gives it."""

import pytest
from ninja.operation import Operation

from hyperstruck.api.description import ERRORS, description_of


@pytest.fixture(scope="session", autouse=True)
def replies_are_as_described():
    run = Operation.run

    def checked(operation, request, **path):
        response = run(operation, request, **path)
        if operation.include_in_schema:
            _shape_of(operation, response.status_code).model_validate_json(
                response.content, strict=True, extra="forbid"
            )
        return response

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Operation, "run", checked)
        yield


def _shape_of(operation, status):
    routes = [route for methods in description_of(operation.api)["paths"].values() for route in methods.values()]
    (route,) = [each for each in routes if each["operationId"] == operation.view_func.__name__]
    assert str(status) in route["responses"], f"{operation.path} is not described as answering {status}"
    return ERRORS[status][0] if status in ERRORS else operation.response_models[status].__annotations__["response"]
