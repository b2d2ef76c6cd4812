import io
import zipfile

from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_GET

from kb.access import Actor, get_space
from kb.actions.approval import awaiting_approval
from kb.compiling.agents import MOST_BYTES, MOST_LINES, compile_agent_files
from kb.views.base import render_in_space, screen
from kb.views.provenance.evidence import marked_lines


@screen
@require_GET
def agent_files(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    compiled = compile_agent_files(actor=actor, space=space)
    context = {
        "compiled": compiled,
        "lines": marked_lines(compiled.text),
        "most_lines": MOST_LINES,
        "most_bytes": MOST_BYTES,
        "unapproved": awaiting_approval(actor, space).count(),
    }
    return render_in_space(request, actor, space, "agent_files.html", context, section="agents")


@screen
@require_GET
def download_agents_md(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    files = compile_agent_files(actor=actor, space=get_space(actor, slug)).files
    return _download("AGENTS.md", files["AGENTS.md"], "text/markdown; charset=utf-8")


@screen
@require_GET
def download_all(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in compile_agent_files(actor=actor, space=space).files.items():
            # A ZipInfo's date is fixed, so the same input gives the same archive.
            entry = zipfile.ZipInfo(path)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return _download(f"{space.slug}-agent-files.zip", buffer.getvalue(), "application/zip")


def _download(name: str, content: bytes, content_type: str) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=name) or ""
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})
