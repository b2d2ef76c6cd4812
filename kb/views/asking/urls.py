from django.urls import path

from kb.views.asking import ledger, questions

urlpatterns = [
    path("s/<str:slug>/ask", questions.ask_screen, name="ask"),
    path("language-model", ledger.ledger, name="model-ledger"),
]
