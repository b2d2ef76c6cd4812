"""A team's own questions, and how well each way of searching answers them."""

from django.contrib import messages
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_GET, require_POST

from kb.access import Actor, get_space, require_role
from kb.actions.questions import MOST_ANSWERS, remove_question, save_question
from kb.content import one_line
from kb.errors import InvalidInput
from kb.evaluation.comparing import LABELS, ask_each_way, summarise, why_keyword_only
from kb.models import Artifact, Role, SavedQuestion, Space
from kb.search.indexing import SEARCHABLE_STATUSES
from kb.search.query import LONGEST_QUERY, search
from kb.views.base import render_in_space, screen
from kb.views.browsing.palette import pages_named


@screen
@require_GET
def comparison(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    findable = Artifact.objects.visible_to(actor).filter(status__in=SEARCHABLE_STATUSES)
    answers = Prefetch("answers", findable.only("title").order_by("title"))
    saved = SavedQuestion.objects.visible_to(actor).filter(space=space).prefetch_related(answers)
    rows, asked = [], []
    for question in saved.order_by("-created_at"):
        pages = list(question.answers.all())
        places = []
        if pages:
            asked.append(ask_each_way(actor, space, question.text, [page.pk for page in pages]))
            places = list(zip(*(outcome.ranks for outcome in asked[-1].values()), strict=True))
        rows.append({"question": question, "answers": list(zip(pages, places, strict=True))})
    context = {
        "rows": rows,
        "labels": LABELS.values(),
        "summaries": [(LABELS[method], one) for method, one in summarise(asked).items()],
        "keyword_only": why_keyword_only(asked),
    }
    return render_in_space(request, actor, space, "searching/questions.html", context)


@screen
def new_question(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    require_role(actor, space.pk, Role.EDITOR, "save questions")
    sent = request.POST if request.method == "POST" else request.GET
    text = one_line(sent.get("q", ""), "The question", LONGEST_QUERY)
    title = one_line(sent.get("title", ""), "The title", 200)
    ticked = [pk for pk in sent.getlist("page") if pk.isalnum()][:100]
    problem = ""
    if "save" in request.POST:
        try:
            save_question(actor=actor, space=space, text=text, answer_ids=ticked)
            messages.success(request, "The question is saved.")
            return redirect("questions", space.slug)
        except InvalidInput as error:
            problem = str(error)
    context = {
        "text": text,
        "title": title,
        "ticked": ticked,
        "choices": _choices(actor, space, text, title, ticked),
        "most": MOST_ANSWERS,
        "problem": problem,
    }
    template, status = "searching/new_question.html", 422 if problem else 200
    return render_in_space(request, actor, space, template, context, status=status)


@screen
@require_POST
def remove(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    remove_question(actor=actor, space=space, question_id=request.POST.get("question", ""))
    return redirect("questions", space.slug)


def _choices(
    actor: Actor, space: Space, text: str, title: str, ticked: list[str]
) -> list[Artifact]:
    """The right page may be one that search does not find, so it can be picked by its title."""
    pages = Artifact.objects.visible_to(actor).filter(space=space, status__in=SEARCHABLE_STATUSES)
    named = pages_named(pages.without_folders(), title) if title else []
    hits = search(actor=actor, space=space, query=text, literal=True)
    found = [hit.artifact for hit in hits if hit.artifact]
    return list(dict.fromkeys([*pages.filter(pk__in=ticked).defer("body"), *named, *found]))
