"""Every route but the API's, which take seconds to load and which nothing links to."""

from django.urls import include, path

# The store comes first: it registers the path converters that the others use.
urlpatterns = [
    path("", include("kb.urls")),
    path("", include("ingest.urls")),
    path("", include("dreaming.urls")),
]
