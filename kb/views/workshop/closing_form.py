"""One form for all the steps of closing an item, so that going back or failing loses nothing."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils import timezone

from kb.actions.workshop_closing import LONGEST_CONCLUSION
from kb.content import LONGEST_DESCRIPTION, LONGEST_TITLE, Content
from kb.views.workshop.fields import DateField, TextField, with_unix_line_ends
from kb.workshop.drafts import PROMOTABLE_KINDS, Outcome, draft_episode, draft_promotion
from kb.workshop.items import Item

_STEP_FIELDS = {
    "conclusion": ("conclusion", "chosen", "kind"),
    "promotion": ("title", "description", "body", "when", "placement"),
    "episode": ("episode_title", "episode_body", "started", "ended"),
}
_PLACEMENTS = [("always", "Always, in AGENTS.md"), ("skill", "As a skill"), ("search", "By search")]
_NOTHING = "nothing"


class ClosingForm(forms.Form):
    use_required_attribute = False

    conclusion = TextField(
        rows=4,
        max_length=LONGEST_CONCLUSION,
        help_text="What is now known or settled. Its first sentence becomes the description.",
    )
    kind = forms.ChoiceField(choices=[(kind, kind) for kind in (*PROMOTABLE_KINDS, _NOTHING)])

    title = forms.CharField(max_length=LONGEST_TITLE)
    description = forms.CharField(required=False, max_length=LONGEST_DESCRIPTION)
    when = forms.CharField(required=False, label="Applies when", max_length=LONGEST_DESCRIPTION)
    placement = forms.ChoiceField(required=False, label="Reaches agents", choices=_PLACEMENTS)
    body = TextField(rows=17, required=False, label="Text")

    episode_title = forms.CharField(label="Title of the episode", max_length=LONGEST_TITLE)
    started = DateField()
    ended = DateField()
    episode_body = TextField(rows=15, required=False, label="Text of the episode")

    def __init__(self, item: Item, values: Mapping[str, str], *, checking: list[str]) -> None:
        """Only the fields of the steps in `checking` can have errors."""
        super().__init__(dict(values))
        self.item = item
        texts = [alternative.text for alternative in item.alternatives]
        self.fields["chosen"] = forms.ChoiceField(
            label="Chosen alternative",
            required=False,
            choices=[("", "None of them"), *((text, text) for text in texts)],
        )
        checked = {name for step in checking for name in _STEP_FIELDS[step]}
        for name in self.errors.keys() - checked:
            del self.errors[name]

    def clean(self) -> None:
        data = self.cleaned_data
        if "conclusion" in data and not data["conclusion"].strip():
            self.add_error("conclusion", "Say what came of it, even if that is nothing.")
        if "started" in data and "ended" in data and data["ended"] < data["started"]:
            self.add_error("ended", "It cannot end before it started.")

    @property
    def step_with_error(self) -> str | None:
        return next((s for s, names in _STEP_FIELDS.items() if self.errors.keys() & names), None)

    def outcome(self) -> Outcome:
        return _outcome(self.data)

    def promotion(self) -> Content | None:
        data = self.cleaned_data
        if data["kind"] == _NOTHING:
            return None
        fields: dict[str, Any] = {}
        if data["kind"] == "decision":
            fields = {"date": timezone.localdate().isoformat()}
        elif data["kind"] == "instruction":
            fields = {name: data[name] for name in ("when", "placement") if data[name]}
        parts = {name: data[name] for name in ("kind", "title", "description", "body")}
        return Content(**parts, fields=fields)

    def episode(self) -> Content:
        data = self.cleaned_data
        return draft_episode(self.item, self.outcome()).with_changes(
            {
                "title": data["episode_title"],
                "body": data["episode_body"],
                "fields": {name: data[name].isoformat() for name in ("started", "ended")},
            }
        )


def steps_for(values: Mapping[str, str]) -> list[str]:
    return [s for s in _STEP_FIELDS if s != "promotion" or values.get("kind") != _NOTHING]


def first_values(item: Item) -> dict[str, str]:
    chosen = next((each.text for each in item.alternatives if each.standing == "chosen"), "")
    kind = "decision" if item.alternatives or item.type == "question" else "note"
    return {"conclusion": item.conclusion, "chosen": chosen, "kind": kind}


def redrafted(item: Item, values: Mapping[str, str]) -> dict[str, str]:
    """Draft from the first step's answers, keeping whatever the person changed in a draft."""
    answers = {name: values.get(name, "") for name in _STEP_FIELDS["conclusion"]}
    earlier = {name: values.get(f"drafted_{name}", "") for name in answers}
    old = _drafts(item, earlier) if earlier["kind"] else {}
    fresh = {
        name: value
        for name, value in _drafts(item, answers).items()
        if with_unix_line_ends(values.get(name, "")) in ("", old.get(name))
    }
    return {**values, **fresh, **{f"drafted_{name}": value for name, value in answers.items()}}


def _outcome(values: Mapping[str, str]) -> Outcome:
    conclusion = with_unix_line_ends(values.get("conclusion", "")).strip()
    return Outcome(conclusion[:LONGEST_CONCLUSION], values.get("chosen", ""))


def _drafts(item: Item, answers: Mapping[str, str]) -> dict[str, str]:
    outcome = _outcome(answers)
    kind = answers["kind"] if answers["kind"] in PROMOTABLE_KINDS else "note"
    promotion, episode = draft_promotion(item, outcome, kind), draft_episode(item, outcome)
    return {
        "title": promotion.title,
        "description": promotion.description,
        "body": promotion.body,
        "episode_title": episode.title,
        "episode_body": with_unix_line_ends(episode.body),
        **episode.fields,
    }
