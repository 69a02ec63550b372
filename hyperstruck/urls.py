from django.urls import include, path

from claims.api.router import ROUTERS
from hyperstruck import health
from hyperstruck.api import agents, reference
from hyperstruck.api.base import make_api

api = make_api()
for router in (*ROUTERS, agents.router):
    api.add_router("", router)
api_urls = api.urls[0][:-1]  # without Ninja's view at the root, where the pages are
api_urls.append(path("openapi.json", reference.as_json, {"api": api}))

urlpatterns = [
    path("", include((api_urls, "api"))),
    path("v1/", include((api_urls, "v1"))),
    path("docs", reference.as_page, {"api": api}, name="api_reference"),
    path("healthz", health.healthz),
    path("", include("curation.urls")),
]

handler400 = "curation.errors.bad_request"
handler404 = "curation.errors.not_found"
handler500 = "curation.errors.server_error"
