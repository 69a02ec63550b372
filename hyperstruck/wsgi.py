import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from hyperstruck import embedding
from hyperstruck.bodies import with_whole_bodies
from hyperstruck.gate import connect_through_gate
from hyperstruck.logs import log_what_python_would_print
from hyperstruck.memory import settle_memory

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hyperstruck.settings")
application = with_whole_bodies(get_wsgi_application())

from hyperstruck.boundaries import require_boundaries  # noqa: E402  (needs the models)

log_what_python_would_print()
require_boundaries()
connect_through_gate()
get_resolver().check()  # loads every view now, so that the first recall does not wait for it
embedding.warm_up()
settle_memory()
