from typing import Any

from django import forms

from ingest.jobs import request_git_import, request_upload_import
from ingest.models import ImportRun
from ingest.origins.limits import MAX_ARCHIVE_BYTES, refuse_above
from kb.access import Actor
from kb.actions.spaces import LONGEST_NAME
from kb.models import Space


class ImportForm(forms.Form):
    file = forms.FileField(
        required=False,
        label="A zip, or one Markdown file",
        help_text="A repository, a docs folder or a vault. Zip the folder and choose it here.",
        widget=forms.FileInput({"accept": ".zip,.md,.markdown,.mdx,.mdc"}),
    )
    url = forms.CharField(
        required=False,
        max_length=2000,
        label="Or a git repository",
        widget=forms.TextInput({"placeholder": "https://git.example.com/team/handbook.git"}),
    )

    def clean(self) -> dict[str, Any]:
        file, url = self.cleaned_data.get("file"), self.cleaned_data.get("url")
        if bool(file) == bool(url) and not self.errors:
            raise forms.ValidationError("Choose one thing to import: a file or a repository.")
        return self.cleaned_data

    def request_import(self, actor: Actor, space: Space) -> ImportRun:
        if file := self.cleaned_data["file"]:
            refuse_above(file.size, MAX_ARCHIVE_BYTES, "The upload")
            return request_upload_import(
                actor=actor, space=space, name=file.name, chunks=file.chunks()
            )
        return request_git_import(actor=actor, space=space, url=self.cleaned_data["url"])


class FirstImportForm(ImportForm):
    name = forms.CharField(
        label="Name of the new space", max_length=LONGEST_NAME, help_text="A team or a project."
    )
