from django.urls import path

from kb.views.searching import questions, results

urlpatterns = [
    path("s/<str:slug>/search", results.search_results, name="search"),
    path("s/<str:slug>/search/questions", questions.comparison, name="questions"),
    path("s/<str:slug>/search/questions/new", questions.new_question, name="new-question"),
    path("s/<str:slug>/search/questions/remove", questions.remove, name="remove-question"),
]
