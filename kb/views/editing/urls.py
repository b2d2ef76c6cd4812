from django.urls import path

from kb.views.editing import screens

urlpatterns = [
    path("s/<str:slug>/new", screens.new_page, name="new-page"),
    path("s/<str:slug>/preview", screens.preview, name="preview"),
    path("p/<id:page_id>/edit", screens.edit_page, name="edit-page"),
]
