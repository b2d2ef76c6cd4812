"""The pages offered after `[[`."""

from django.db.models import Case, F, Func, Q, TextField, Value, When
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_GET

from kb.access import Actor, get_space
from kb.content import LONGEST_TITLE, one_line
from kb.models import Artifact
from kb.views.base import screen
from kb.views.editing.answers import refuses_in_json
from kb.views.editing.link_texts import link_texts, linkable_pages

MOST_OFFERED = 12
_MOST_WORDS = 8


@screen
@require_GET
@refuses_in_json
def link_targets(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    typed = one_line(request.GET.get("q", ""), "The name", LONGEST_TITLE)
    page_id = one_line(request.GET.get("page", ""), "The page", LONGEST_TITLE)
    edited = Artifact.objects.visible_to(actor).filter(space=space, pk=page_id).first()
    artifact = edited or Artifact(space=space)
    pages = _matching(actor, artifact, typed)
    names = [_name_that_matches(page, typed) for page in pages]
    wanted = [(page.pk, name) for page, name in zip(pages, names, strict=True)]
    offers = [
        {"name": name, "detail": _detail(page, name), "link": link}
        for page, name, link in zip(pages, names, link_texts(actor, artifact, wanted), strict=True)
    ]
    return JsonResponse({"pages": offers})


def _matching(actor: Actor, artifact: Artifact, typed: str) -> list[Artifact]:
    joined = Func(F("aliases"), Value("\n"), function="array_to_string", output_field=TextField())
    pages = linkable_pages(actor, artifact).alias(other_names=joined)
    for word in typed.split()[:_MOST_WORDS]:
        pages = pages.filter(Q(title__icontains=word) | Q(other_names__icontains=word))
    closeness = Case(
        When(title__iexact=typed, then=0),
        When(title__istartswith=typed, then=1),
        When(title__icontains=typed, then=2),
        default=3,
    )
    pages = pages.select_related("parent").only("title", "aliases", "kind", "parent__title")
    return list(pages.order_by(closeness, "-updated_at")[:MOST_OFFERED])


def _name_that_matches(page: Artifact, typed: str) -> str:
    words = typed.casefold().split()
    names = (page.title, *page.aliases)
    return next((n for n in names if all(word in n.casefold() for word in words)), page.title)


def _detail(page: Artifact, name: str) -> str:
    """Enough to tell two pages of one title apart."""
    if name != page.title:
        return f"alias of {page.title}"
    return f"{page.kind} in {page.parent.title}" if page.parent else page.kind
