from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from dreaming.evaluation.retrieval import evaluate_retrieval
from dreaming.evaluation.retrieval_sets import read_set
from kb.access import Actor
from kb.evaluation.comparing import LABELS
from kb.management.base import OperatorCommand


class Command(OperatorCommand):
    help = "Measure search on a set of questions with known answers."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("subject", choices=["retrieval"], help="what to measure")
        parser.add_argument(
            "folder", metavar="DIR", type=Path, help="holds corpus.jsonl and questions.jsonl"
        )
        parser.add_argument("--keep", action="store_true", help="keep the spaces that it makes")
        super().add_arguments(parser)

    def run(self, actor: Actor, options: dict[str, Any]) -> dict[str, Any]:
        data = read_set(options["folder"])
        return evaluate_retrieval(actor, data, keep=options["keep"], listener=self.show_progress)

    def describe(self, result: dict[str, Any]) -> str:
        counts = "{documents:,} documents, {questions:,} questions, {entity_pages:,} entity pages"
        lines = [
            f"{result['set']}: {counts.format(**result)}",
            f"{'':<20}{'Recall@5':>10}{'Recall@10':>11}{'p50, ms':>9}{'p95, ms':>9}",
        ]
        row = "{:<20}{recall_at_5:>10}{recall_at_10:>11}{p50_ms:>9}{p95_ms:>9}"
        lines += [row.format(label, **result["methods"][key]) for key, label in LABELS.items()]
        if result["keyword_only"]:
            lines.append(f"No row used meaning. {result['keyword_only']}")
        if result["spaces"]:
            lines.append(f"Kept: {', '.join(result['spaces'])}")
        return "\n".join(lines)
