from django.urls import path

from kb.views.review import screens

urlpatterns = [
    path("s/<str:slug>/review", screens.review, name="review"),
    path("sources/<id:source_id>/approve", screens.approve_import, name="approve-import"),
    path("proposals/<id:proposal_id>", screens.proposal, name="proposal"),
]
