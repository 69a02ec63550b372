"""Administration and signing in."""

from dataclasses import replace

from hyperstruck.access import person_of
from hyperstruck.invitations import invite
from hyperstruck.models import ApiKey, Membership, Role
from hyperstruck.spaces import make_space
from tests.curation.table.rows import ADMINS, EVERYONE, NO_GET, STEWARDS, Row, posting

# For a URL that names nothing, so the outsider gets their own organization's.
ANY_ADMIN = "200 403 403 403 403 200 302 302"
ANY_CHANGER = "200 200 403 403 403 200 302 302"
# For one that names a member, a space or an invitation. Whoever is no admin is refused before it is looked for.
OUR_ADMIN = "200 403 403 403 403 404 302 302"
# The curator, the viewer and the stranger have not just signed in.
THE_FRESH = "200 200 302 302 302 200 302 302"


def all_get(status):
    return " ".join([str(status)] * 8)


def owner_of(agent):
    return replace(person_of(Membership.objects.get(organization=agent.org, role=Role.OWNER)), has_just_signed_in=True)


def a_member(agent, curator):
    return {"user_id": curator.user.id}


def a_space(agent, curator):
    return {"space_id": make_space(actor=owner_of(agent), name="Finance").id}


def an_invitation(agent, curator):
    invitation, token = invite(actor=owner_of(agent), email="new@example.com", role=Role.VIEWER, space_id=None)
    return {"invitation_id": invitation.id, "token": token}


def a_guess(agent, curator):
    return {"uidb36": curator.user.id.hex, "key": "guess", "provider_id": "sso"}


def a_key(agent, curator):
    return {"key_id": ApiKey.objects.get(agent_id=agent.id).id}


def form(statuses, *scenes, status=422):
    return Row(statuses, posting(statuses, status), scenes)


PAGES = {
    "admin/": Row(ANY_CHANGER),
    "admin/agents/new/": form(ANY_ADMIN),
    "admin/agents/<uuid:agent_id>/": form(STEWARDS),
    "admin/agents/<uuid:agent_id>/move/": form(ADMINS),
    "admin/keys/": Row(ANY_CHANGER),
    "admin/keys/new/": form(ANY_CHANGER),
    "admin/keys/<uuid:key_id>/revoke/": form("200 200 404 404 404 404 302 302", a_key, status=303),
    "admin/members/": Row(ANY_ADMIN),
    "admin/members/<uuid:user_id>/": Row(OUR_ADMIN, scenes=(a_member,)),
    "admin/members/<uuid:user_id>/role/": form(OUR_ADMIN, a_member),
    "admin/members/<uuid:user_id>/access/": form(OUR_ADMIN, a_member, status=409),
    "admin/members/<uuid:user_id>/remove/": form(OUR_ADMIN, a_member, status=303),
    "admin/members/<uuid:user_id>/second-factor/": form(OUR_ADMIN, a_member, status=303),
    "admin/invitations/new/": form(ANY_ADMIN),
    "admin/invitations/<uuid:invitation_id>/revoke/": Row(NO_GET, posting(OUR_ADMIN, 303), (an_invitation,)),
    "admin/spaces/": Row(ANY_ADMIN),
    "admin/spaces/new/": form(ANY_ADMIN),
    "admin/spaces/<uuid:space_id>/": form(OUR_ADMIN, a_space),
    "admin/spaces/<uuid:space_id>/remove/": form(OUR_ADMIN, a_space, status=303),
    "admin/spaces/<uuid:space_id>/stewards/": form(OUR_ADMIN, a_space),
    "admin/spaces/<uuid:space_id>/stewards/<uuid:user_id>/remove/": Row(
        NO_GET, posting(OUR_ADMIN, 303), (a_space, a_member)
    ),
    "admin/organization/": Row(ANY_ADMIN),
    "admin/organization/second-factor/": form(ANY_ADMIN),
    "admin/audit/": Row(ANY_ADMIN),
    "admin/audit/export/": Row(NO_GET, posting(ANY_ADMIN)),
    "accounts/": form(EVERYONE, status=303),
    "accounts/password/": form(EVERYONE),
    "accounts/second-factor/": form(THE_FRESH),
    "accounts/second-factor/codes/": form(all_get(302)),
    "accounts/second-factor/remove/": form(all_get(302)),
    "accounts/invitations/<slug:token>/": Row(all_get(200), "403 403 403 403 403 403 422 422", (an_invitation,)),
    "accounts/login/code/": Row(all_get(302), all_get(400)),
    "accounts/reauthenticate/code/": Row(posting(EVERYONE, 303)),
    # These are there only with mail or single sign-on, and have tests of their own.
    "accounts/reset/": form(all_get(404)),
    "accounts/reset/sent/": Row(all_get(404)),
    "accounts/reset/done/": Row(all_get(404)),
    "accounts/reset/<word:uidb36>-<slug:key>/": form(all_get(404), a_guess),
    "accounts/sso/": Row(all_get(404)),
    "accounts/<slug:provider_id>/callback/": Row(all_get(404), scenes=(a_guess,)),
    "accounts/login/": Row("302 302 302 302 302 302 200 200"),
    "accounts/logout/": Row(EVERYONE),
    "accounts/inactive/": Row("200 200 200 200 200 200 200 200"),
    "accounts/reauthenticate/": Row(EVERYONE),
}
