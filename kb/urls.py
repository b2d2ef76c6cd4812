from django.urls import include, path, register_converter
from django.urls.converters import IntConverter, StringConverter

from kb.views import (
    changesets,
    health,
    history,
    pages,
    spaces,
)


class IdConverter(StringConverter):
    regex = "[a-z0-9]{12}"


class VersionConverter(IntConverter):
    regex = "[0-9]{1,9}"


register_converter(IdConverter, "id")
register_converter(VersionConverter, "number")

urlpatterns = [
    path("", spaces.home, name="home"),
    path("healthz", health.healthz, name="healthz"),
    path("", include("kb.views.agent_files.urls")),
    path("", include("kb.views.asking.urls")),
    path("", include("kb.views.browsing.urls")),
    path("", include("kb.views.conflicts.urls")),
    path("", include("kb.views.connecting.urls")),
    path("", include("kb.views.contradictions.urls")),
    path("", include("kb.views.cues.urls")),
    path("", include("kb.views.discussion.urls")),
    path("", include("kb.views.editing.urls")),
    path("", include("kb.views.exporting.urls")),
    path("", include("kb.views.operating.urls")),
    path("", include("kb.views.provenance.urls")),
    path("", include("kb.views.redaction.urls")),
    path("", include("kb.views.retention.urls")),
    path("", include("kb.views.review.urls")),
    path("", include("kb.views.scrubbing.urls")),
    path("", include("kb.views.searching.urls")),
    path("", include("kb.views.team.urls")),
    path("", include("kb.views.transcripts.urls")),
    path("", include("kb.views.workshop.urls")),
    path("spaces/new", spaces.new_space, name="new-space"),
    path("s/<str:slug>", spaces.space_home, name="space"),
    path("p/<id:page_id>", pages.page, name="page"),
    path("p/<id:page_id>/approve", pages.approve, name="approve"),
    path("p/<id:page_id>/status", pages.change_status, name="status"),
    path("p/<id:page_id>/verify", pages.verify, name="verify"),
    path("p/<id:page_id>/keep", pages.keep, name="keep"),
    path("p/<id:page_id>/dismiss", pages.dismiss, name="dismiss-reports"),
    path("p/<id:page_id>/history", history.history, name="history"),
    path("p/<id:page_id>/compare", history.compare, name="compare"),
    path("p/<id:page_id>/v/<number:version>", history.revision, name="revision"),
    path("p/<id:page_id>/v/<number:version>/restore", history.restore, name="restore"),
    path("p/<id:page_id>/v/<number:version>/hide", history.hide, name="hide-version"),
    path("changes/<id:changeset_id>", changesets.changeset, name="changeset"),
    path("changes/<id:changeset_id>/undo", changesets.undo, name="undo"),
]
