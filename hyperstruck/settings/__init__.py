from pathlib import Path
from typing import Any

import environ

from hyperstruck import connections
from hyperstruck.errors import CannotStart
from hyperstruck.home import home, secret
from hyperstruck.settings.accounts import *  # noqa: F403
from hyperstruck.settings.accounts import ACCOUNT_APPS
from hyperstruck.settings.address import *  # noqa: F403
from hyperstruck.settings.jobs import *  # noqa: F403
from hyperstruck.settings.notices import *  # noqa: F403
from hyperstruck.storage import store_at

env = environ.Env()
# A checkout has templates/ and static/ here. The wheel has them in curation/, where Django finds them.
CHECKOUT = Path(__file__).resolve().parents[2]
IS_CHECKOUT = (CHECKOUT / "manage.py").exists()

DEBUG = False
SECRET_KEY = secret("secret_key")
MASTER_KEY = env.str("HYPERSTRUCK_MASTER_KEY", "")  # or else the home has it: see hyperstruck/vault.py
ROOT_URLCONF = "hyperstruck.urls"
CSRF_FAILURE_VIEW = "curation.errors.stale_form"
DATA_UPLOAD_MAX_MEMORY_SIZE = FILE_UPLOAD_MAX_MEMORY_SIZE = 26 * 1024 * 1024
# What takes a body of that size, besides a PUT. Named here because the base may not import the apps.
URLS_WITH_LARGE_BODIES = {
    *("resolve_goal", "observe", "reinforce", "decline", "distill"),
    *("upload_documents", "upload_version"),
}
CALLS_A_MINUTE = env.int("HYPERSTRUCK_CALLS_A_MINUTE", 12_000)
# Django's other handler would write a file to the disk before it is scanned.
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.MemoryFileUploadHandler"]
TIME_ZONE = "UTC"
USE_I18N = False

INSTALLED_APPS = [
    "curation",
    "claims",
    "documents",
    "hyperstruck",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.staticfiles",
    "django.forms",
    *ACCOUNT_APPS,
    "django_htmx",
    "django_rls",
    "guardian",
    "pgtrigger",
]

if 0 < len(METRICS_TOKEN := env.str("HYPERSTRUCK_METRICS_TOKEN", "").strip()) < 16:
    raise CannotStart("HYPERSTRUCK_METRICS_TOKEN needs 16 random characters or more.")

MIDDLEWARE = [
    "hyperstruck.health.liveness",
    *(["claims.metrics.measuring"] if METRICS_TOKEN else []),
    "hyperstruck.middleware.at_public_address",
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "hyperstruck.middleware.private_replies",
    "hyperstruck.bodies.BodyLimits",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [CHECKOUT / "templates"] if IS_CHECKOUT else [],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

FORM_RENDERER = "curation.forms.Renderer"

STATIC_URL = "/static/"
STATICFILES_DIRS = [CHECKOUT / "static"] if IS_CHECKOUT else []
WHITENOISE_USE_FINDERS = True


def _database(config: dict[str, Any], **options: Any) -> dict[str, Any]:
    options = {"connect_timeout": 5} | config.get("OPTIONS", {}) | options
    return config | {"ENGINE": "django_rls.backends.postgresql", "OPTIONS": options}


DATABASES = {
    "default": _database(
        connections.app_database(),
        pool={"min_size": 1, "max_size": 8, "timeout": 5},
        # Planning a statement under row-level security takes longer than running it.
        server_side_binding=True,
        prepare_threshold=1,
        # Each of our statements has an index. A plan made while a table is small must not scan it when
        # it has grown, and compiling a plan takes far longer than running one. Once a table is large, a
        # prepared plan would start parallel workers, at 15 ms a statement, even for its smallest agent.
        options="-c enable_seqscan=off -c jit=off -c max_parallel_workers_per_gather=0",
    ),
    "admin": _database(connections.admin_database()),
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# The library would install policies through "default", which may not. See hyperstruck/boundaries.py.
DJANGO_RLS = {"AUTO_ENABLE_RLS": False, "RESET_CONTEXT_ON_CONNECT": False}

STORAGES = {
    "default": store_at(env.str("HYPERSTRUCK_BLOB_STORE", "") or home() / "blobs"),
    "keys": store_at(env.str("HYPERSTRUCK_KEY_STORE", "") or home() / "keys"),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

REDIS_URL = connections.redis_url()
_REDIS_TIMEOUTS = {"socket_connect_timeout": 1, "socket_timeout": 2}
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": REDIS_URL,
        "KEY_PREFIX": "hyperstruck",
        "OPTIONS": _REDIS_TIMEOUTS,
    }
}

CELERY_BROKER_URL = REDIS_URL.replace("unix://", "redis+socket://", 1)
CELERY_BROKER_TRANSPORT_OPTIONS = {"global_keyprefix": "hyperstruck:", **_REDIS_TIMEOUTS}

# Messages name entities, and claims stay out of the browser's storage.
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

EMBEDDING_FOLDER = env.str("HYPERSTRUCK_EMBEDDING_FOLDER", "")
# The language model that reads sentences. With none, the local reader does.
READER: dict[str, Any] = {}
if (_protocol := env.str("HYPERSTRUCK_READER", "").lower()) not in ("", "local"):
    READER = {name: env.str(f"HYPERSTRUCK_READER_{name.upper()}", "") for name in ("model", "url", "key")}
    READER |= {"protocol": _protocol, "timeout": env.float("HYPERSTRUCK_READER_TIMEOUT", 120)}
    JOBS_TOGETHER["upload"] = 1  # noqa: F405  (a job alone keeps the answers that it has paid for)

if (_level := env.str("HYPERSTRUCK_LOG_LEVEL", "").upper() or "WARNING") not in ("INFO", "WARNING", "ERROR"):
    raise CannotStart("HYPERSTRUCK_LOG_LEVEL must be info, warning or error.")
# Plain data, because the web server is given it as JSON.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"no_values": {"()": "hyperstruck.logs.NoValues"}},
    "filters": {"worth_it": {"()": "hyperstruck.logs.WorthLogging"}},
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": "no_values", "filters": ["worth_it"], "level": _level}
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "hyperstruck": {"level": _level},
        "multiprocessing": {"handlers": ["stderr"], "propagate": False},  # Celery's pool
    },
}
