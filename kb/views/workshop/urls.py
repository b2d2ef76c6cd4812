from django.urls import path

from kb.views.workshop import board, changes, closing, opening

urlpatterns = [
    path("s/<str:slug>/workshop", board.overview, name="workshop"),
    path("s/<str:slug>/workshop/new", opening.new_item, name="new-workshop-item"),
    path("p/<id:item_id>/workshop/state", changes.state, name="workshop-state"),
    path("p/<id:item_id>/workshop/owner", changes.owner, name="workshop-owner"),
    path("p/<id:item_id>/workshop/expiry", changes.expiry, name="workshop-expiry"),
    path("p/<id:item_id>/workshop/needs", changes.dependencies, name="workshop-dependencies"),
    path(
        "p/<id:item_id>/workshop/alternatives", changes.alternatives, name="workshop-alternatives"
    ),
    path("p/<id:item_id>/workshop/close", closing.close, name="close-workshop-item"),
]
