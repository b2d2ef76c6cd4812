from django.urls import path

from ingest import views

urlpatterns = [
    path("import", views.import_into_new_space, name="first-import"),
    path("sample", views.load_sample, name="sample"),
    path("s/<str:slug>/sources", views.sources, name="sources"),
    path("sources/<id:source_id>", views.source, name="source"),
    path("imports/<id:run_id>", views.import_run, name="import-run"),
]
