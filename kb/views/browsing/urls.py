from django.urls import path

from kb.views.browsing import bulk, listings, neighbourhood, palette, trash, tree

urlpatterns = [
    path("s/<str:slug>/pages", listings.all_pages, name="pages"),
    path("s/<str:slug>/pages/bulk", bulk.change_many, name="bulk"),
    path("s/<str:slug>/tags", listings.tags, name="tags"),
    path("s/<str:slug>/recent", listings.recent_changes, name="recent"),
    path("s/<str:slug>/entities", listings.entities, name="entities"),
    path("s/<str:slug>/jump", palette.jump, name="jump"),
    path("s/<str:slug>/tree", tree.tree_branch, name="tree"),
    path("s/<str:slug>/trash", trash.trash_list, name="trash"),
    path("p/<id:page_id>/move", tree.move, name="move"),
    path("p/<id:page_id>/trash", trash.send_to_trash, name="trash-page"),
    path("p/<id:page_id>/undelete", trash.undelete, name="undelete"),
    path("p/<id:page_id>/neighbourhood", neighbourhood.neighbourhood, name="neighbourhood"),
]
