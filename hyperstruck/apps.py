from django.apps import AppConfig
from django.core import checks


class BaseConfig(AppConfig):
    name = "hyperstruck"

    def ready(self) -> None:
        from hyperstruck.boundaries import check_boundaries

        checks.register(check_boundaries, checks.Tags.database)
