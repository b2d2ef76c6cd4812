from django.urls import path

from kb.views.provenance import evidence, original, trail

urlpatterns = [
    path("p/<id:page_id>/trail", trail.trail, name="trail"),
    path("p/<id:page_id>/original", original.original, name="original"),
    path(
        "p/<id:page_id>/v/<number:version>/cite/<number:number>", evidence.citation, name="citation"
    ),
    path("evidence/<id:snapshot_id>", evidence.snapshot, name="snapshot"),
    path("files/<id:attachment_id>", evidence.attachment, name="attachment"),
]
