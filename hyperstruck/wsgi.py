import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from hyperstruck.bodies import with_whole_bodies

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hyperstruck.settings")
application = with_whole_bodies(get_wsgi_application())

from hyperstruck.boundaries import require_boundaries  # noqa: E402  (needs the models)

require_boundaries()
get_resolver().check()  # loads every view now, so that the first recall does not wait for it
gc.freeze()
