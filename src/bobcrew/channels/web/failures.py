"""Whatever goes wrong, as `{"error"}` with a status and an exit code."""

import json
from pathlib import Path

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.responses import Response

from bobcrew.channels.web.shapes import Failure
from bobcrew.runtime import crashes
from bobcrew.runtime.errors import BadInput, BobError, Refused

_STATUSES = {BadInput.exit_code: 400, Refused.exit_code: 409}
_NOT_JSON = 'The body must be a JSON object such as {"text": "hello"}, sent with Content-Type: application/json.'
_BY_STATUS = {
    400: _NOT_JSON,
    404: "There is no such route. /openapi.json lists them.",
    405: "This route takes another method. /openapi.json lists them.",
}


def response(body: BaseModel, status: int | None = None) -> Response:
    status = status or (_STATUSES.get(body.exit_code, 500) if isinstance(body, Failure) else 200)
    return Response(json.dumps(body.model_dump(), default=str), status, media_type="application/json")


def of(error: Exception, home: Path) -> Response:
    if isinstance(error, HTTPException):
        told = _BY_STATUS.get(error.status_code, error.detail)
        return response(Failure(error=told, exit_code=BadInput.exit_code), error.status_code)
    if isinstance(error, RequestValidationError):
        error = BadInput(_faults(error))
    code, fields = (error.exit_code, error.fields) if isinstance(error, BobError) else (BobError.exit_code, {})
    return response(Failure.model_validate({**fields, "error": crashes.in_words(error, home), "exit_code": code}))


def _faults(error: RequestValidationError) -> str:
    """Without the values, which may be long or secret."""
    faults = error.errors()[:5]
    if any(fault["type"] == "json_invalid" or len(fault["loc"]) < 2 for fault in faults):
        return _NOT_JSON
    named = (
        f"{'.'.join(map(str, fault['loc'][1:]))[:60]}: {fault['msg'].removeprefix('Value error, ')}" for fault in faults
    )
    return f"The request is wrong ({'; '.join(named)}). /openapi.json says what it may hold."
