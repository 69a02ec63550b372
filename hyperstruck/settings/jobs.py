"""What the worker and beat do."""

import os

import environ
from celery.schedules import crontab

CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False  # the sweep rings again
CELERY_WORKER_CONCURRENCY = max(2, min(os.cpu_count() or 2, 8) // 2)
# Of every worker together, where there are several. It bounds how many one organization may use at once.
ALL_WORKER_PROCESSES = environ.Env().int("HYPERSTRUCK_ALL_WORKER_PROCESSES", 0)
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_BEAT_SCHEDULE = {
    "sweep": {"task": "hyperstruck.tasks.sweep", "schedule": 5, "options": {"expires": 30}},
    "tidy": {"task": "hyperstruck.tasks.tidy", "schedule": crontab(hour=3, minute=17)},
    "age": {"task": "claims.tasks.age", "schedule": 60, "options": {"expires": 60}},
    "finish_erasures": {"task": "claims.tasks.finish_erasures", "schedule": 15, "options": {"expires": 15}},
    "notify": {"task": "claims.tasks.notify", "schedule": 15, "options": {"expires": 15}},
    "expire": {"task": "claims.tasks.expire", "schedule": crontab(minute="17"), "options": {"expires": 3600}},
}
# What agents send. These are refused while too many wait, as an erasure must never be.
JOB_KINDS_LIMITED = ("harvest", "upload")
# No status reports these, so they are removed a while after they finish.
JOB_KINDS_UNREPORTED = ("supersession", "likeness", "decline")
# How many small jobs their handlers take at once, in a transaction that a curator's decision may have to wait for.
JOBS_TOGETHER = {"harvest": 40, "upload": 16}
# What does each kind of job. Named here because the base may not import the apps.
JOB_HANDLERS = {
    "harvest": "claims.harvest.harvest_runs",
    "decline": "claims.harvest.close_declined_run",
    "supersession": "claims.upkeep.settle_due_lines",
    "likeness": "claims.look_alikes.compare_new_entities",
    "upload": "claims.ingest.jobs.read_uploads",
    "again": "claims.ingest.again.read_again",
}
