from django.urls import path

from curation.erasure import receipts, subjects

_AGENT = "erasure/<uuid:agent_id>"

urlpatterns = [
    path("erasure/", receipts.receipt_list, name="receipts"),
    path("erasure/receipts/<uuid:receipt_id>/", receipts.receipt, name="receipt"),
    path("erasure/end-user/", subjects.erase_end_user, name="erase_end_user"),
    path("erasure/organization/", subjects.delete_organization, name="delete_organization"),
    path(f"{_AGENT}/", subjects.delete_agent, name="delete_agent"),
    path(f"{_AGENT}/entities/<uuid:entity_id>/", subjects.erase_entity, name="erase_entity"),
    path(f"{_AGENT}/documents/<uuid:document_id>/", subjects.withdraw_document, name="withdraw_document"),
    path(f"{_AGENT}/source/", subjects.withdraw_source, name="withdraw_source"),
    path(f"{_AGENT}/retention/", subjects.retention_period, name="retention"),
]
