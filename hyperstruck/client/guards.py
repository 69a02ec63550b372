"""Refuses a tool's call unless memory vouches for its arguments."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from hyperstruck.client.calls import Client


@dataclass(frozen=True)
class Guard:
    """`entity`, `value` and `bank_code` name arguments of the tool. `attribute` is memory's own name."""

    tool: str
    entity: str
    attribute: str
    value: str
    bank_code: str | None = None  # if the tool takes it apart from the account's number
    may_be_absent: bool = False  # for a tool that is added during a run, or that only some agents have

    def objection(self, client: Client, args: Mapping[str, Any], user_id: str | None = None) -> str | None:
        for name in filter(None, (self.entity, self.value, self.bank_code)):
            if not isinstance(args.get(name), str | int | float) or not str(args[name]).strip():
                return f"`{name}` is missing, or is not a single value."
        # A number passes alone, so with the code it is checked twice: neither can then stand in for the other.
        values = [args[self.value], *([f"{args[self.bank_code]} {args[self.value]}"] if self.bank_code else [])]
        for value in values:
            if not (checked := client.check(str(args[self.entity]), self.attribute, value, user_id=user_id)):
                return f"The {self.attribute} failed its check. {checked.reason}"
        return None
