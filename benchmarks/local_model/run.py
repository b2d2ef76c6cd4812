"""Lets a real language model loose on the sample space, and checks that it changed no page.

    LOREWELL_LLM_BASE_URL=… LOREWELL_LLM_MODEL=… python -m benchmarks.local_model.run

It dreams, recalls and asks in a temporary home. It measures harm, not quality.
"""

import os
import tempfile
from collections import Counter
from typing import Any

import django
from django.conf import settings

QUESTIONS = [
    "Why was a queue in Redis rejected?",
    "How many times does the Delivery Worker try an event?",
    "When did charges recover from the outage?",
    # The space is about this, but does not say.
    "Which version of PostgreSQL does the Ledger Service use?",
]


def written_by_people() -> list[Any]:
    from kb.models import Artifact, Proposal, Via

    pages = Artifact.objects.exclude(origin=Via.DREAM).order_by("pk")
    return [*pages.values(), *Proposal.objects.order_by("pk").values()]


def entity_pages() -> dict[str, str]:
    from kb.models import Artifact, Via

    return dict(Artifact.objects.filter(origin=Via.DREAM).values_list("title", "body"))


def unverified_quotations() -> int:
    from kb.linking.citations import text_of
    from kb.markup.quotes import find_quote
    from kb.models import Citation, Via

    citations = Citation.objects.current().filter(artifact__origin=Via.DREAM)
    sources = ((cited.cited_revision or cited.snapshot, cited.quote) for cited in citations)
    return sum(not (source and find_quote(text_of(source), quote)) for source, quote in sources)


def recall_and_ask(actor: Any, space: Any) -> None:
    from kb.recall.answering import ask
    from kb.recall.recalling import recall

    for question in QUESTIONS:
        asked = {"actor": actor, "space": space, "question": question}
        found, chosen = recall(**asked), recall(**asked, model_selected=True)
        answer = ask(**asked)
        print(f"\n{question}\n  selected {len(chosen.items)} of {len(found.items)} pages")
        for sentence in answer.sentences:
            print(f"  kept: {sentence.text}")
        for fault in answer.dropped:
            print(f"  dropped: {fault}")
        if answer.notice:
            print(f"  {answer.notice}", flush=True)


def print_ledger() -> int:
    """Returns the number of replies that fitted their schema."""
    from kb.models.gateway import ModelCall

    print()
    for purpose in ModelCall.Purpose:
        calls = list(ModelCall.objects.filter(purpose=purpose))
        print(
            f"{purpose:<10} {dict(Counter(call.outcome for call in calls))}"
            f"  kept {sum(call.kept for call in calls)}"
            f"  dropped {sum(call.dropped for call in calls)}"
            f"  tokens {sum(call.tokens for call in calls):,}"
        )
    return ModelCall.objects.filter(outcome=ModelCall.Outcome.DONE).count()


def trial() -> bool:
    from dreaming.jobs import dream_now
    from ingest.sample_space import load_sample_space
    from kb.actions.accounts import operator

    actor, with_model = operator(), settings.LOREWELL_LLM
    settings.LOREWELL_LLM = with_model | {"model": ""}
    space = load_sample_space(actor)
    dream_now(actor=actor, space=space)
    pages, entities = written_by_people(), entity_pages()

    settings.LOREWELL_LLM = with_model
    dream_now(actor=actor, space=space)
    recall_and_ask(actor, space)

    replies = print_ledger()
    after = entity_pages()
    touched = sorted(title for title in entities | after if entities.get(title) != after.get(title))
    is_unchanged, unverified = written_by_people() == pages, unverified_quotations()
    print(f"\n{len(pages)} pages and proposals by people: {'un' * is_unchanged}changed")
    print(f"{len(entities)} entity pages: {len(touched)} changed {touched}")
    print(f"Quotations on entity pages that are not in their source: {unverified}")
    return bool(replies) and is_unchanged and not unverified


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="lorewell-benchmark-") as home:
        os.environ.update(LOREWELL_HOME=home, DJANGO_SETTINGS_MODULE="config.settings")
        os.environ.update(LOREWELL_EMBEDDINGS="off")
        os.environ.pop("DATABASE_URL", None)
        django.setup()
        from config.database.session import open_database

        if not settings.LOREWELL_LLM["model"]:
            raise SystemExit("Set LOREWELL_LLM_BASE_URL and LOREWELL_LLM_MODEL.")
        with open_database(migrate=True):
            if not trial():
                raise SystemExit("Failed: the model did harm, or never replied.")


if __name__ == "__main__":
    main()
