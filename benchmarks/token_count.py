"""Compares recall's token count with real tokenizers, which it downloads.

    python -m benchmarks.token_count FOLDER_OF_ENGLISH_RST_FILES

A ratio above 1 means that our count was the higher. Other languages are Django's translations.
"""

import argparse
import gettext
import random
import statistics
from pathlib import Path

import django
from tokenizers import Tokenizer

from kb.recall.tokens import count_tokens

TOKENIZERS = [
    "openai-community/gpt2",
    "HuggingFaceTB/SmolLM2-360M-Instruct",
    "FacebookAI/xlm-roberta-base",
]
LANGUAGES = ["zh_Hans", "ja", "ru", "fr", "de", "fi", "sw"]
DJANGO = Path(django.__path__[0])
PIECE = 1000


def translations(language: str) -> str:
    messages = []
    for file in sorted(DJANGO.rglob(f"{language}/LC_MESSAGES/django.mo")):
        with file.open("rb") as stream:
            catalogue = vars(gettext.GNUTranslations(stream))["_catalog"]
        messages += [text for key, text in catalogue.items() if key]
    return "\n".join(messages)


def joined(folder: Path, pattern: str) -> str:
    return "\n".join(file.read_text(encoding="utf-8") for file in sorted(folder.rglob(pattern)))


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare our token count with real tokenizers.")
    parser.add_argument("folder", type=Path, help="holds English .rst files")
    texts = {
        "English": joined(parser.parse_args().folder, "*.rst"),
        "Python": joined(DJANGO / "db", "*.py"),
        **{language: translations(language) for language in LANGUAGES},
    }
    tokenizers = [Tokenizer.from_pretrained(name) for name in TOKENIZERS]
    print("least and median ratio for", ", ".join(TOKENIZERS))
    for name, text in texts.items():
        starts = range(0, len(text) - PIECE, PIECE)
        chosen = random.Random(1).sample(starts, min(200, len(starts)))
        pieces = [text[start : start + PIECE] for start in chosen]
        print(f"{name:<8} {len(pieces):3} pieces", end="")
        for tokenizer in tokenizers:
            real = tokenizer.encode_batch(pieces, add_special_tokens=False)
            ratios = [count_tokens(p) / len(r) for p, r in zip(pieces, real, strict=True)]
            print(f"   {min(ratios):.2f} {statistics.median(ratios):.2f}", end="")
        print()


if __name__ == "__main__":
    main()
