from django.urls import path

from kb.views.discussion import comments, inbox, watching

urlpatterns = [
    path("inbox", inbox.inbox, name="inbox"),
    path("inbox/read", inbox.read_all, name="inbox-read-all"),
    path("inbox/watching", watching.watched_pages, name="watching"),
    path("inbox/<id:notification_id>", inbox.open_entry, name="inbox-entry"),
    path("p/<id:page_id>/watch", watching.watch, name="watch"),
    path("p/<id:page_id>/seen", watching.seen, name="seen"),
    path("p/<id:page_id>/comments", comments.post, name="post-comment"),
    path("p/<id:page_id>/comments/preview", comments.preview, name="preview-comment"),
    path("p/<id:page_id>/comments/members", comments.mentionable, name="mentionable"),
    path("comments/<id:comment_id>/edit", comments.edit, name="edit-comment"),
    path("comments/<id:comment_id>/delete", comments.delete, name="delete-comment"),
    path("comments/<id:comment_id>/resolve", comments.resolve, name="resolve-comment"),
]
