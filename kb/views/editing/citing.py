"""“Cite this”: a footnote for the words that someone selected."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_POST

from kb.access import Actor, get_artifact, get_visible
from kb.content import one_line
from kb.errors import InvalidInput
from kb.linking.citations import evidence_in, text_of
from kb.models import Artifact, Snapshot
from kb.views.base import screen
from kb.views.editing.answers import refuses_in_json
from kb.views.editing.quoting import footnote_for

LONGEST_QUOTATION = 2_000
_NOT_IN_A_LABEL = str.maketrans("[]\\\n\r", "()/  ")


@screen
@require_POST
@refuses_in_json
def cite(request: HttpRequest, actor: Actor) -> HttpResponse:
    key = request.POST.get("target", "")
    found = _find(actor, key)
    selected = one_line(request.POST.get("text", ""), "The selection", LONGEST_QUOTATION)
    evidence = evidence_in(found, citing_id="")
    if evidence is None:
        raise InvalidInput("Generated text is not evidence. Cite the source that it rests on.")
    title = found.title if isinstance(found, Artifact) else found.path
    # By id, so that it means the same source in whichever page it is pasted.
    link = f"[[{key}|{title.translate(_NOT_IN_A_LABEL)[:500]}]]"
    definition = footnote_for(link, text_of(evidence), selected)
    if definition is None:
        raise InvalidInput(
            "Those words are not together in the source’s present text. "
            "Select a shorter passage, below the title and description."
        )
    answer = {"definition": definition, "title": title, "quote": selected}
    return JsonResponse(answer | {"shelf": f"{request.user.pk}:{found.space_id}"})


def _find(actor: Actor, key: str) -> Artifact | Snapshot:
    scheme, _, target_id = key.partition(":")
    if scheme == "source":
        return get_visible(Snapshot.objects.visible_to(actor), "source", pk=target_id)
    return get_artifact(actor, target_id if scheme == "page" else "")
