from allauth.account import views as allauth
from django.urls import path, register_converter
from django.urls.converters import StringConverter

from curation.administration import account, agents, audit, invitations, keys, members, organization, signing_in, spaces
from curation.administration.signing_in import by_mail


class Word(StringConverter):
    regex = "[0-9A-Za-z]+"


register_converter(Word, "word")

urlpatterns = [
    path("admin/", agents.agent_list, name="agents"),
    path("admin/agents/new/", agents.new_agent, name="new_agent"),
    path("admin/agents/<uuid:agent_id>/", agents.agent_settings, name="agent_settings"),
    path("admin/agents/<uuid:agent_id>/move/", agents.move_agent, name="move_agent"),
    path("admin/keys/", keys.key_list, name="keys"),
    path("admin/keys/new/", keys.new_key, name="new_key"),
    path("admin/keys/<uuid:key_id>/revoke/", keys.revoke_key, name="revoke_key"),
    path("admin/members/", members.member_list, name="members"),
    path("admin/members/<uuid:user_id>/", members.member_page, name="member"),
    path("admin/members/<uuid:user_id>/role/", members.change_role, name="change_role"),
    path("admin/members/<uuid:user_id>/access/", members.member_access, name="member_access"),
    path("admin/members/<uuid:user_id>/remove/", members.remove_member, name="remove_member"),
    path("admin/members/<uuid:user_id>/second-factor/", members.reset_second_factor, name="reset_second_factor"),
    path("admin/invitations/new/", invitations.invite, name="invite"),
    path("admin/invitations/<uuid:invitation_id>/revoke/", invitations.revoke_invitation, name="revoke_invitation"),
    path("admin/spaces/", spaces.space_list, name="spaces"),
    path("admin/spaces/new/", spaces.new_space, name="new_space"),
    path("admin/spaces/<uuid:space_id>/", spaces.space_page, name="space"),
    path("admin/spaces/<uuid:space_id>/remove/", spaces.remove_space, name="remove_space"),
    path("admin/spaces/<uuid:space_id>/stewards/", spaces.add_steward, name="add_steward"),
    path("admin/spaces/<uuid:space_id>/stewards/<uuid:user_id>/remove/", spaces.remove_steward, name="remove_steward"),
    path("admin/organization/", organization.organization_page, name="organization"),
    path("admin/organization/second-factor/", organization.second_factor_rule, name="second_factor_rule"),
    path("admin/audit/", audit.audit_trail, name="audit_trail"),
    path("admin/audit/export/", audit.export_audit_trail, name="export_audit_trail"),
    path("accounts/", account.account_page, name="account"),
    path("accounts/password/", account.change_password, name="change_password"),
    path("accounts/second-factor/", account.set_up_second_factor, name="second_factor"),
    path("accounts/second-factor/codes/", account.renew_recovery_codes, name="renew_recovery_codes"),
    path("accounts/second-factor/remove/", account.turn_off_second_factor, name="turn_off_second_factor"),
    path("accounts/invitations/<slug:token>/", invitations.invitation_page, name="invitation"),
    # allauth finds the rest by these names.
    path("accounts/login/", allauth.login, name="account_login"),
    path("accounts/login/code/", signing_in.give_code, name="mfa_authenticate"),
    path("accounts/logout/", allauth.logout, name="account_logout"),
    path("accounts/inactive/", allauth.account_inactive, name="account_inactive"),
    path("accounts/reauthenticate/", signing_in.reauthenticate, name="account_reauthenticate"),
    path("accounts/reauthenticate/code/", signing_in.reauthenticate_by_code, name="mfa_reauthenticate"),
    path("accounts/reset/", by_mail(allauth.password_reset), name="account_reset_password"),
    path("accounts/reset/sent/", by_mail(allauth.password_reset_done), name="account_reset_password_done"),
    path(
        "accounts/reset/done/",
        by_mail(allauth.password_reset_from_key_done),
        name="account_reset_password_from_key_done",
    ),
    path(
        "accounts/reset/<word:uidb36>-<slug:key>/",
        by_mail(allauth.password_reset_from_key),
        name="account_reset_password_from_key",
    ),
    path("accounts/sso/", signing_in.leave_for_provider, name="single_sign_on"),
    path("accounts/<slug:provider_id>/callback/", signing_in.back_from_provider, name="openid_connect_callback"),
]
