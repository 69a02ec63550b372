"""Opaque cursors, each good only for the list that gave it."""

from collections.abc import Sequence
from typing import Annotated, Any

from django.core import signing
from django.db.models import QuerySet
from pydantic import BaseModel, BeforeValidator, Field

from hyperstruck.errors import Refusal
from hyperstruck.ids import digest
from hyperstruck.keyset import Row, position_of, rows_after

_USUAL_LIMIT = 50


class Paged(BaseModel):
    limit: Annotated[int, Field(ge=1, le=200), BeforeValidator(lambda n: _USUAL_LIMIT if n is None else n)] = (
        _USUAL_LIMIT
    )
    cursor: Annotated[str, Field(max_length=400)] | None = None

    def page(self, owner: object, rows: QuerySet[Row], order: Sequence[str]) -> tuple[list[Row], str | None]:
        """The rows that the cursor asks for, and the cursor to the next. `owner` is whose list it is."""
        found = list(rows_after(rows, order, self.position(owner))[: self.limit + 1])
        if len(found) <= self.limit:
            return found, None
        return found[:-1], self.cursor_at(owner, position_of(found[-2], order))

    def position(self, owner: object) -> Any:
        """Where the last page ended, or None on the first."""
        try:
            return self._signer(owner).unsign_object(self.cursor) if self.cursor else None
        except signing.BadSignature:
            raise Refusal("This cursor is from another list, filter or order.", code="invalid_cursor") from None

    def cursor_at(self, owner: object, position: object) -> str:
        return self._signer(owner).sign_object(position)

    def _signer(self, owner: object) -> signing.Signer:
        filters = self.model_dump(mode="json", exclude={"limit", "cursor", "detail"})
        return signing.Signer(salt=digest(type(self).__name__, owner, filters))
