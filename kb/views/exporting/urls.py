from django.urls import path

from kb.views.exporting.download import download_export

urlpatterns = [path("s/<str:slug>/export.zip", download_export, name="export")]
