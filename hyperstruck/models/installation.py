from django.db import models


class MasterKey(models.Model):
    """The master key with which this database was set up. The key store's label lists it and its successors."""

    fingerprint = models.CharField(primary_key=True)
