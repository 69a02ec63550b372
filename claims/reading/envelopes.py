"""Takes a result out of its wrapping. Nothing about the response itself is a claim."""

import re
from typing import Any

from claims.reading.calls import ToolCall
from claims.reading.fields import Field, carries_errors, fields_of, singular
from documents.wording import vocabulary

PAYLOAD_KEYS = vocabulary(
    "data result results items records rows value values response body payload hits edges nodes node entries"
    " list content output objects matches embedded source"
)
_STATUS = vocabulary("status status_code http_status http_status_code code result response_code message msg")
_WENT_WELL = vocabulary("ok success successful 200 201")
_ACKNOWLEDGED = _WENT_WELL | vocabulary("updated created saved done")
_WENT_WRONG = re.compile(r"error|fail(?:ed|ure)?|not found|[45]\d\d")
_FLAGS = vocabulary("ok success succeeded found exists")
_ABOUT_AN_ERROR = vocabulary("error error_message error_code problem exception")
_ABOUT_THE_RESPONSE = vocabulary(
    "request_id trace_id correlation_id took took_ms elapsed_ms response_metadata jsonrpc http_status"
    " http_status_code pagination paging page_info meta links next_cursor next_page next_page_token next_token"
    " has_more odata_context odata_next_link warnings is_error"
    " retrieved_at fetched_at cached"
)
_ABOUT_THE_PAGE = vocabulary(
    "page page_size per_page page_count page_number total_pages offset limit cursor next previous prev start_at"
    " start_position max_results total_count total_results total_size item_count incomplete_results done"
)
# On an envelope these are about the response, and on a record they are facts.
_EITHER = _STATUS | vocabulary(
    "id object kind url self time timestamp date_time date_time_utc provider provider_name version api_version"
    " total count query source elapsed duration_ms latency_ms response_time expand"
)
_EXPLAINS_AN_ERROR = (
    _EITHER | _ABOUT_THE_RESPONSE | _ABOUT_AN_ERROR | _FLAGS | vocabulary("detail details reason retry_after")
)


def unwrap(result: Any, call: ToolCall) -> tuple[Any, str]:
    """The payload and the name that it came under. The payload is None if the call reported a failure."""
    key = ""
    while isinstance(result, dict):
        fields = fields_of(result)
        if _reports_failure(fields, call):
            return None, ""
        payload = _payload_of(fields, call)
        if not payload:
            return _without_response_fields(fields, call), key
        result, key = (
            payload.value,
            key if payload.phrase in PAYLOAD_KEYS or call.was_given(payload.key) else payload.phrase,
        )
    if isinstance(result, list):  # GraphQL's edges and a search engine's hits wrap each record again
        result = [next((r[k] for k in ("node", "_source") if k in r), r) if isinstance(r, dict) else r for r in result]
    return result, key


def _reports_failure(fields: list[Field], call: ToolCall) -> bool:
    if carries_errors(fields) or any(f.phrase in ("found", "exists") and f.value is False for f in fields):
        return True
    # A job or a payment may itself have failed, and then that is a fact about it. A repeated argument is no record.
    rest = [f for f in fields if f.phrase not in _EXPLAINS_AN_ERROR and not (f.is_scalar and call.was_given(f.value))]
    is_named = any(field.is_id or field.phrase == "name" for field in fields)
    if is_named and rest:
        return False
    if any((f.phrase in _FLAGS and f.value is False) or (f.phrase in _ABOUT_AN_ERROR and f.value) for f in fields):
        return True
    if not rest and any(field.phrase == "detail" for field in fields):
        return True
    # "Failed" is also an answer to a look-up of how something went.
    is_asked = call.is_read_only and not any(field.phrase in ("reason", "message") for field in fields)
    return any(
        field.phrase in _STATUS
        and _WENT_WRONG.fullmatch(_word(field))
        and not (is_asked and _word(field) == "failed")
        and not (rest and field.phrase in ("code", "result"))
        for field in fields
    )


def _payload_of(fields: list[Field], call: ToolCall) -> Field | None:
    paging = [field for field in fields if field.phrase in _ABOUT_THE_PAGE]
    about = [field for field in fields if field.phrase in _ABOUT_THE_RESPONSE | _FLAGS] + paging
    containers = [field for field in fields if not field.is_scalar and field not in about]
    scalars = [field for field in fields if field.is_scalar and field not in about]
    if len(containers) != 1:
        return None
    (payload,) = containers
    if any(f.phrase == "name" or ((f.is_id or f.is_number) and call.was_given(f.value)) for f in scalars):
        return None
    is_generic = payload.phrase in PAYLOAD_KEYS or call.was_given(payload.key)
    is_expected = is_generic or call.mentions(singular(payload.phrase))
    has_id = any(field.phrase == "id" for field in scalars)
    went_well = any(field.phrase in _STATUS and _word(field) in (*_WENT_WELL, "0") for field in scalars)
    if any(field.phrase not in _EITHER and not call.was_given(field.value) for field in scalars):
        # A field that we do not know is taken for a fact, unless all the rest is plainly a response's.
        return payload if has_id and went_well and len(scalars) >= 5 else None
    if went_well or len(about) > len(paging) or len(paging) > 1 or (is_generic and not has_id):
        is_a_sum = any(f.phrase == "total" and f.value != len(payload.value) for f in scalars) and not about
        return None if is_a_sum and payload.phrase == "items" else payload
    is_record = has_id or any(field.phrase == "status" for field in scalars)
    return payload if not is_record and (is_expected or not call.asked_about) else None


def _without_response_fields(fields: list[Field], call: ToolCall) -> dict[str, Any]:
    has_facts = any(field.phrase not in _ABOUT_THE_RESPONSE | _FLAGS | _EITHER for field in fields)
    is_record = has_facts and any(field.is_id or field.phrase == "name" for field in fields)
    dropped = _ABOUT_THE_RESPONSE | {f.phrase for f in fields if f.phrase in _FLAGS and f.value is True}
    if any(isinstance(f.value, list) for f in fields) and sum(f.phrase in _ABOUT_THE_PAGE for f in fields) > 1:
        dropped |= _ABOUT_THE_PAGE
    # A server's own "status": "ok" is a fact, and so is the answer to `get_server_status`.
    acknowledgements = _WENT_WELL if call.is_read_only else _ACKNOWLEDGED
    acknowledged = {f.phrase for f in fields if f.phrase in _STATUS and _word(f) in acknowledgements}
    if acknowledged and not (call.is_read_only and (is_record or call.kind in ("status", "health"))):
        dropped |= acknowledged | {"message"} | (set() if has_facts else _EITHER)
    if any(field.phrase in _FLAGS for field in fields) or not has_facts:
        dropped |= {"message"}
    if any(field.phrase == "request id" for field in fields):
        dropped |= {"timestamp"}
    return {field.key: field.value for field in fields if field.phrase not in dropped}


def _word(field: Field) -> str:
    return str(field.value).lower().replace("_", " ") if field.is_scalar else ""
