"""Takes a result out of its wrapping. Nothing about the response itself is a claim."""

from typing import Any

from claims.reading.calls import ToolCall
from claims.reading.fields import Field, carries_errors, fields_of, singular
from documents.wording import vocabulary

PAYLOAD_KEYS = vocabulary(
    "data result results items records rows value values response body payload hits edges nodes node entries"
    " list content output objects matches embedded source"
)
_STATUS = vocabulary("status status_code http_status http_status_code code result response_code message")
_WENT_WELL = vocabulary("ok success successful 200 201")
_ACKNOWLEDGED = _WENT_WELL | vocabulary("updated created saved done")
_WENT_WRONG = vocabulary("error fail failure not_found 400 401 403 404 409 422 429 500 502 503")
_FLAGS = vocabulary("ok success succeeded found is_error")
_ABOUT_THE_RESPONSE = vocabulary(
    "request_id trace_id correlation_id took took_ms elapsed elapsed_ms latency_ms response_time response_metadata"
    " api_version jsonrpc http_status http_status_code pagination paging page_info meta links"
    " next_cursor next_page next_page_token next_token has_more odata_context odata_next_link"
)
_ABOUT_THE_PAGE = vocabulary(
    "page page_size per_page page_count page_number total_pages offset limit cursor next previous prev start_at"
    " max_results total_count total_results total_size item_count incomplete_results done"
)
# On an envelope these are about the response, and on a record they are facts.
_EITHER = _STATUS | vocabulary(
    "id object kind url self timestamp date_time date_time_utc provider provider_name version total count query"
)


def unwrap(result: Any, call: ToolCall) -> tuple[Any, str]:
    """The payload and the name that it came under. The payload is None if the call reported a failure."""
    key = ""
    while isinstance(result, dict):
        fields = fields_of(result)
        if _reports_failure(fields):
            return None, ""
        payload = _payload_of(fields, call)
        if not payload:
            return _without_response_fields(fields, call), key
        result, key = payload.value, key if payload.phrase in PAYLOAD_KEYS else payload.phrase
    if isinstance(result, list):  # GraphQL's edges and a search engine's hits wrap each record again
        result = [next((r[k] for k in ("node", "_source") if k in r), r) if isinstance(r, dict) else r for r in result]
    return result, key


def _reports_failure(fields: list[Field]) -> bool:
    if carries_errors(fields):
        return True
    if any(field.phrase in _FLAGS - {"is error"} and field.value is False for field in fields):
        return True
    # A job or a payment may itself have failed, and then that is a fact about it.
    is_record = any(f.phrase not in _EITHER | _ABOUT_THE_RESPONSE | {"error", "problem", "detail"} for f in fields)
    if is_record and any(field.is_id or field.phrase == "name" for field in fields):
        return False
    return any(
        (field.phrase in ("error", "error message", "error code", "problem", "exception") and field.value)
        or (field.phrase in _STATUS and _word(field) in _WENT_WRONG)
        or (field.phrase == "detail" and not is_record)
        for field in fields
    )


def _payload_of(fields: list[Field], call: ToolCall) -> Field | None:
    about = [field for field in fields if field.phrase in _ABOUT_THE_RESPONSE | _ABOUT_THE_PAGE | _FLAGS]
    containers = [field for field in fields if not field.is_scalar and field not in about]
    scalars = [field for field in fields if field.is_scalar and field not in about]
    if len(containers) != 1:
        return None
    (payload,) = containers
    if any(f.phrase == "name" or ((f.is_id or f.is_number) and call.was_given(f.value)) for f in scalars):
        return None
    is_expected = payload.phrase in PAYLOAD_KEYS or call.mentions(singular(payload.phrase))
    is_signalled = bool(about) or any(
        (f.phrase in _STATUS and _word(f) in _WENT_WELL) or (f.phrase, f.value) == ("object", "list") for f in scalars
    )
    facts = [field for field in scalars if field.phrase not in _EITHER]
    if is_signalled:
        is_envelope = not facts or (is_expected and len(facts) <= 1) or len(fields) - len(facts) >= 5
    else:
        is_count = all(f.value == len(payload.value) for f in scalars if f.phrase in ("total", "count"))
        is_record = any(field.phrase in ("id", "status") for field in scalars)
        is_envelope = not facts and is_count and not is_record and (is_expected or not call.asked_about)
    return payload if is_envelope else None


def _without_response_fields(fields: list[Field], call: ToolCall) -> dict[str, Any]:
    dropped = _ABOUT_THE_RESPONSE | _FLAGS
    is_paged = any(isinstance(f.value, list) for f in fields) and sum(f.phrase in _ABOUT_THE_PAGE for f in fields) > 1
    if is_paged:
        dropped |= _ABOUT_THE_PAGE
    # A server's own "status": "ok" is a fact, so one beside other facts goes only from a write's reply.
    has_facts = any(field.phrase not in dropped | _EITHER for field in fields)
    has_identity = any(field.is_id or field.phrase == "name" for field in fields)
    acknowledgements = _WENT_WELL if call.is_read_only else _ACKNOWLEDGED
    acknowledged = [f for f in fields if f.phrase in _STATUS and _word(f) in acknowledgements]
    if acknowledged and not (has_facts and has_identity and call.is_read_only):
        dropped |= {field.phrase for field in acknowledged} | {"message"} | (set() if has_facts else _EITHER)
    if any(field.phrase in _FLAGS for field in fields) or not has_facts:
        dropped |= {"message"}
    if any(field.phrase == "request id" for field in fields):
        dropped |= {"timestamp"}
    return {field.key: field.value for field in fields if field.phrase not in dropped}


def _word(field: Field) -> str:
    return str(field.value).lower().replace("_", " ") if field.is_scalar else ""
