import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hyperstruck.settings")
app = Celery("hyperstruck", include=["hyperstruck.tasks", "claims.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
# Otherwise Celery closes the pool around every task, and each would connect and plan its statements anew.
app.conf.update(CELERY_DB_REUSE_MAX=10_000)
