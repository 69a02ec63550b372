from collections.abc import Collection
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from claims.erasure import receipts
from claims.erasure.actions import Eraser
from claims.erasure.receipts import NEWEST_FIRST, Receipt
from curation.erasure.wording import TITLES, account_of
from curation.pages import page, show
from curation.paging import page_of
from hyperstruck.access import Person
from hyperstruck.models import ApiKey, Role, User
from hyperstruck.scope import scoped


@require_safe
@page
def receipt_list(request: HttpRequest, person: Person) -> HttpResponse:
    eraser = Eraser.of(person)
    with scoped(eraser.scope):
        shown = page_of(request, receipts.receipts_for(eraser, of_all_agents=person.is_admin).order_by(*NEWEST_FIRST))
    found = list(map(Receipt.of, shown.rows))
    actors = _actors(person, found)
    context = {
        "page": shown,
        "rows": [(each, TITLES[each.kind], actors[each.actor_id], _agents(person, each)) for each in found],
        "agents": [person.agents[each] for each in eraser.agent_ids],
        "is_owner": person.membership.role == Role.OWNER,
    }
    return show(request, person, "erasure/receipts.html", context)


@require_safe
def receipt(request: HttpRequest, receipt_id: UUID) -> HttpResponse:
    """Whoever has deleted an organization may belong to none, and so cannot be shown an ordinary page."""
    user = request.user
    if isinstance(user, User) and (own := receipts.receipt_of_deleted_organization(user.id, receipt_id)):
        return render(request, "erasure/receipt.html", account_of(own) | {"actor": str(user)})
    return _members_receipt(request, receipt_id=receipt_id)


@page
def _members_receipt(request: HttpRequest, person: Person, receipt_id: UUID) -> HttpResponse:
    found = receipts.access_receipt_as(person, receipt_id)
    context = account_of(found) | receipts.left_standing(receipts.reader_of(person), found)
    context |= {"actor": _actors(person, [found])[found.actor_id], "agents": _agents(person, found)}
    return show(request, person, "erasure/receipt.html", context)


def _actors(person: Person, found: Collection[Receipt]) -> dict[UUID | None, str]:
    """A receipt holds an id, so the name is today's."""
    ids = {each.actor_id for each in found if each.actor_id}
    keys = ApiKey.objects.filter(id__any=ids, organization_id=person.organization_id)
    members = User.objects.filter(id__any=ids, membership__organization_id=person.organization_id)
    names = {key.id: f"{key.label} key" for key in keys} | {user.id: str(user) for user in members}
    return {None: "The retention sweep", **{each: names.get(each, "A former member or key") for each in ids}}


def _agents(person: Person, found: Receipt) -> str:
    return ", ".join(
        person.agents[each].name if each in person.agents else "a deleted agent" for each in found.agent_ids
    )
