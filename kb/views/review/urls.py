from django.urls import path

from kb.views.review import deciding, imports, lists, proposing, rewording, screens

urlpatterns = [
    path("s/<str:slug>/review", screens.review, name="review"),
    path("s/<str:slug>/review/all", lists.waiting, name="review-list"),
    path("s/<str:slug>/review/decided", lists.decided, name="review-decided"),
    path("s/<str:slug>/review/decide", deciding.decide, name="review-decide"),
    path("changes/<id:changeset_id>/reopen", deciding.undo, name="review-undo"),
    path("sources/<id:source_id>/approve", imports.approve_import, name="approve-import"),
    path("proposals/<id:proposal_id>", screens.proposal, name="proposal"),
    path("proposals/<id:proposal_id>/edit", rewording.reword, name="edit-proposal"),
    path("proposals/<id:proposal_id>/evidence", screens.evidence, name="proposal-evidence"),
    path("p/<id:page_id>/review", screens.review_page, name="review-page"),
    path("p/<id:page_id>/merge", proposing.propose_merge, name="propose-merge"),
    path("p/<id:page_id>/supersede", proposing.propose_supersede, name="propose-supersede"),
]
