from django.urls import path

from kb.views.editing import citing, completing, diagrams, previewing, screens, uploading

urlpatterns = [
    path("s/<str:slug>/new", screens.new_page, name="new-page"),
    path("s/<str:slug>/preview", previewing.preview, name="preview"),
    path("s/<str:slug>/link-targets", completing.link_targets, name="link-targets"),
    path("s/<str:slug>/uploads", uploading.upload, name="upload"),
    path("p/<id:page_id>/edit", screens.edit_page, name="edit-page"),
    path("cite", citing.cite, name="cite"),
    path("diagram-frame", diagrams.diagram_frame, name="diagram-frame"),
]
