from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from ingest.origins.limits import refuse_above
from ingest.readers.transcripts import MAX_BYTES
from ingest.transcripts.receiving import receive_uploads
from kb.access import Actor, get_space
from kb.texts import counted
from kb.views.base import screen

_MOST_PROBLEMS_SHOWN = 5


@screen
@require_POST
def upload(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    uploads = request.FILES.getlist("file")
    refuse_above(sum(one.size or 0 for one in uploads), MAX_BYTES, "The upload")
    files = ((one.name or "", one.read()) for one in uploads)
    tally, problems = receive_uploads(actor=actor, space=space, files=files)
    for problem in problems[:_MOST_PROBLEMS_SHOWN] if uploads else ["Choose a file to upload."]:
        messages.warning(request, problem)
    if more := problems[_MOST_PROBLEMS_SHOWN:]:
        messages.warning(request, f"{counted(len(more), 'more file')} had no transcript.")
    if not tally.transcripts:
        return redirect("transcripts", space.slug)
    first, *others = tally.transcripts.values()
    read = counted(len(tally.transcripts), "transcript")
    messages.success(request, f"Read {read}, with {counted(tally.new_steps.total(), 'new step')}.")
    return redirect("transcripts", space.slug) if others else redirect(first)
