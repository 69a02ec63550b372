from django.urls import path

from curation.notices import digest, export, webhooks

_WEBHOOK = "admin/webhooks/<uuid:webhook_id>/"

urlpatterns = [
    path("admin/webhooks/", webhooks.webhook_list, name="webhooks"),
    path("admin/webhooks/new/", webhooks.new_webhook, name="new_webhook"),
    path(_WEBHOOK, webhooks.webhook_page, name="webhook"),
    path(f"{_WEBHOOK}test/", webhooks.send_test, name="test_webhook"),
    path(f"{_WEBHOOK}secret/", webhooks.replace_secret, name="replace_webhook_secret"),
    path(f"{_WEBHOOK}remove/", webhooks.remove_webhook, name="remove_webhook"),
    path("admin/agents/<uuid:agent_id>/export/", export.download_claims, name="export_agent"),
    path("accounts/digest/", digest.choose_digest, name="choose_digest"),
]
