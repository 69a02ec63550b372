from django.apps import AppConfig
from django.conf import settings

from claims.reading.model.endpoint import Endpoint


class ClaimsConfig(AppConfig):
    name = "claims"

    def ready(self) -> None:
        if settings.READER:
            Endpoint(**settings.READER)  # refuses a bad setting now, and not with the first document
