import os
import tempfile

# The tests use only the servers that they start, whatever the shell names.
for name in ("DATABASE_URL", "REDIS_URL", "HYPERSTRUCK_APP_DATABASE_URL"):
    os.environ.pop(name, None)
for name in ("BLOB_STORE", "KEY_STORE", "MASTER_KEY", "NEW_MASTER_KEY", "URL", "CALLS_A_MINUTE", "LOG_LEVEL"):
    os.environ.pop(f"HYPERSTRUCK_{name}", None)
for name in ("EMAIL_URL", "WEBHOOK_HOSTS", "DIGEST_HOUR"):
    os.environ.pop(f"HYPERSTRUCK_{name}", None)
os.environ["HYPERSTRUCK_HOME"] = tempfile.mkdtemp(prefix="hyperstruck-tests-")

from hyperstruck.settings import *  # noqa: E402, F403

MASTER_KEY = secret("master_key")  # noqa: F405  (also for tests that start no database)
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
ACCOUNT_RATE_LIMITS = {"login": "1000/m/ip"}  # every test signs in from one address
WHITENOISE_AUTOREFRESH = True  # or each test client would list the static files anew
