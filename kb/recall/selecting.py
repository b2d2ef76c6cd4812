"""A model's choice among the pages that were found. It can drop and reorder, and nothing else."""

from collections.abc import Sequence

from kb.access import Actor
from kb.gateway.calling import call_model
from kb.gateway.endpoint import Endpoint
from kb.gateway.requests import Request, list_of, object_of
from kb.models import Space
from kb.models.gateway import ModelCall
from kb.recall.items import Item
from kb.texts import clipped_line

_PREVIEW = 400
_INSTRUCTIONS = (
    'Choose the "pages" that help to answer the "question", and give their numbers, the most '
    "helpful first. Leave out a page that only shares words with the question. "
    "An empty list is a good reply when none helps."
)


def select(
    endpoint: Endpoint, actor: Actor, space: Space, question: str, items: Sequence[Item]
) -> list[Item]:
    numbered = dict(enumerate(items, start=1))
    pages = [
        {
            "number": number,
            "title": item.title,
            "labels": item.labels,
            "text": clipped_line(
                item.passages[0].text if item.passages else item.description, _PREVIEW
            ),
        }
        for number, item in numbered.items()
    ]
    request = Request(
        purpose=ModelCall.Purpose.SELECTION,
        instructions=_INSTRUCTIONS,
        data={"pages": pages, "question": question},
        schema=object_of(pages=list_of({"type": "integer"}, most=len(items))),
        reply_tokens=300,
    )
    chosen = call_model(endpoint, request, space=space, user=actor.user).value["pages"]
    return [numbered[number] for number in dict.fromkeys(chosen) if number in numbered]
