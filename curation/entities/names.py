"""An entity's aliases, and merging and splitting it."""

from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from claims.actions import entities
from claims.look_alikes import open_duplicates
from claims.models import Entity
from claims.recall import lists
from curation.decisions.asking import NoteForm, announce, ask_of, note_field
from curation.decisions.history import in_words, newest_first
from curation.entities.comparison import side_by_side
from curation.entities.dossier import heading_of
from curation.entities.listing import find_entities
from curation.forms import Form, Listing, offer
from curation.pages import Context, page, show_form, takes_forms
from hyperstruck.access import Person, Right
from hyperstruck.errors import NotFound
from hyperstruck.scope import scoped

_MOST_LISTED = 20


class AliasForm(Form):
    alias = forms.CharField(
        label="Another name", help_text="A goal or a source that uses it will mean this entity.", max_length=200
    )


class MergeForm(Form):
    keep = forms.ChoiceField(label="Which name stays?", widget=forms.RadioSelect)
    note = note_field()


@takes_forms
@page
def names(request: HttpRequest, person: Person, agent_id: UUID, entity_id: UUID) -> HttpResponse:
    person.require(Right.CURATE, agent_id)
    words = Listing.read(request.GET)["q"]
    with scoped(person.viewing(agent_id)) as scope:
        entity = lists.access_entity_by_id(entity_id)
        merged = list(Entity.objects.filter(merged_into=entity.id).order_by("merged_at")[:_MOST_LISTED])
        pairs = [] if words else open_duplicates(scope, entity.id)[:_MOST_LISTED]
        others = find_entities(scope, words) if words else [each for p in pairs for each in (p.first, p.second)]
        about = [entity.id, *(each.id for each in merged)]
        context = heading_of(person, scope, entity) | {
            "q": words,
            "merged": merged,
            "others": [each for each in others if each.id != entity.id and each.end_user == entity.end_user],
            "decisions": in_words(newest_first(claim=None, subject_id__any=about)[:_MOST_LISTED]),
        }

    def act(sent: Context) -> str:
        ask = ask_of(request, person, agent_id)
        made = entities.add_alias(ask=ask, entity_id=entity.id, alias=sent["alias"])
        announce(request, ask, made, f"{entity.name} is now also known as {sent['alias']}.", back=request.path)
        return request.path

    return show_form(request, person, "entities/names.html", AliasForm.of(request), act, context)


@takes_forms
@page
def merge(request: HttpRequest, person: Person, agent_id: UUID, entity_id: UUID, twin_id: UUID) -> HttpResponse:
    person.require(Right.CURATE, agent_id)
    with scoped(person.viewing(agent_id)):
        pair = {str(each): _itself(each) for each in (entity_id, twin_id)}
        context = side_by_side(pair[str(entity_id)], pair[str(twin_id)])
    form = MergeForm.of(request)
    offer(form, "keep", ((own, _told_apart(each)) for own, each in pair.items()))

    def act(sent: Context) -> str:
        ask, kept = ask_of(request, person, agent_id), pair[sent["keep"]]
        gone = pair[str(twin_id if kept.id == entity_id else entity_id)]
        made, back = (
            entities.merge(ask=ask, entity_id=gone.id, into=kept.id, or_its_survivor=False),
            reverse("dossier", args=[agent_id, kept.id]),
        )
        announce(request, ask, made, f"Merged {gone.name} into {kept.name}.", back=back)
        return back

    return show_form(request, person, "entities/merge.html", form, act, context)


@takes_forms
@page
def split(request: HttpRequest, person: Person, agent_id: UUID, entity_id: UUID) -> HttpResponse:
    """`entity_id` is the one that was merged into another."""
    person.require(Right.CURATE, agent_id)
    with scoped(person.viewing(agent_id)):
        entity, survivor = _itself(entity_id), lists.access_entity_by_id(entity_id)

    def act(_: Context) -> str:
        ask, back = ask_of(request, person, agent_id), reverse("dossier", args=[agent_id, entity.id])
        made = entities.split(ask=ask, entity_id=entity.id, other_id=None)
        announce(request, ask, made, f"Split {entity.name} from {survivor.name}.", back=back)
        return back

    context = {"entity": entity, "survivor": survivor}
    return show_form(request, person, "entities/split.html", NoteForm.of(request), act, context)


def _itself(entity_id: UUID) -> Entity:
    if not (entity := Entity.objects.filter(id=entity_id).first()):
        raise NotFound("There is no such entity.")
    return entity


def _told_apart(entity: Entity) -> str:
    return f"{entity.name} ({entity.told_apart_by})" if entity.told_apart_by not in ("", entity.name) else entity.name
