from django.db import models


class MasterKey(models.Model):
    """Says which master key wraps this database's keys, without giving it away."""

    fingerprint = models.CharField(primary_key=True)
