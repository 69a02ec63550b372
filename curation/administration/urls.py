from allauth.account import views as account
from django.urls import path

from curation.administration import agents, keys

urlpatterns = [
    path("admin/", agents.agent_list, name="agents"),
    path("admin/agents/new/", agents.new_agent, name="new_agent"),
    path("admin/agents/<uuid:agent_id>/", agents.agent_settings, name="agent_settings"),
    path("admin/agents/<uuid:agent_id>/move/", agents.move_agent, name="move_agent"),
    path("admin/keys/", keys.key_list, name="keys"),
    path("admin/keys/new/", keys.new_key, name="new_key"),
    path("admin/keys/<uuid:key_id>/revoke/", keys.revoke_key, name="revoke_key"),
    path("accounts/login/", account.login, name="account_login"),
    path("accounts/logout/", account.logout, name="account_logout"),
    path("accounts/inactive/", account.account_inactive, name="account_inactive"),
    path("accounts/reauthenticate/", account.reauthenticate, name="account_reauthenticate"),
]
