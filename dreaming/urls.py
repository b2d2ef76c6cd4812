from django.urls import path

from dreaming import views

urlpatterns = [path("s/<str:slug>/dreams", views.dreams, name="dreams")]
