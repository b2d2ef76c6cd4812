from django.urls import path

import dreaming.api
import dreaming.effects.api
import dreaming.health.api
import dreaming.reports.api
import ingest.api
import ingest.transcripts.api
from config import page_urls
from kb.api.root import api

api.add_router("", ingest.api.router)
api.add_router("", ingest.transcripts.api.router)
api.add_router("", dreaming.api.router)
api.add_router("", dreaming.effects.api.router)
api.add_router("", dreaming.reports.api.router)
api.add_router("", dreaming.health.api.router)

urlpatterns = [path("api/v1/", api.urls), *page_urls.urlpatterns]

handler404 = "kb.views.errors.not_found"
handler500 = "kb.views.errors.server_error"
