"""Secrets known by their own form, or by the syntax round them.

These are the ones that the catalogue lacks, matches in part, or reports only in pairs. Each pattern
is bounded, possessive or anchored to the start of a run, which keeps matching linear.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from kb.scrubbing.secret import Secret
from kb.scrubbing.values import is_filler, is_placeholder, looks_generated

# A key's lines may be indented, quoted, commented out, or joined by an escaped newline.
KEY_GAP = r"""(?>\\{1,2}[nr]|<br\ ?/?>|[\s>\#"',.*]|\+\s|//\s){0,200}+"""
KEY_LABEL = r"[A-Z0-9\ ]{0,30}PRIVATE\ KEY(?:\ BLOCK)?\ ?-{4,5}"
PRIVATE_KEY = rf"""(?x)
    -----?\ ?BEGIN{KEY_LABEL}
    (?>{KEY_GAP}(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]{{0,200}}+){{0,5}}+
    (?>{KEY_GAP}[A-Za-z0-9+/=]{{16,}}+)++
    (?:(?:{KEY_GAP}[A-Za-z0-9+/=]++){{0,2}}{KEY_GAP}-{{4,5}}\ ?END{KEY_LABEL}
      |{KEY_GAP}[A-Za-z0-9+/]{{1,15}}=+)?
"""


def _is_real_token(value: str) -> bool:
    return not is_filler(value) and not re.fullmatch(r"[a-z_-]+", value)


def _is_real_password(value: str) -> bool:
    return not is_placeholder(value)


def _is_real_header(value: str) -> bool:
    has_digit = any(character.isdigit() for character in value)
    return not is_placeholder(value) and (has_digit or looks_generated(value))


def _is_generated(value: str) -> bool:
    return not is_filler(value) and looks_generated(value)


@dataclass(frozen=True)
class Shape:
    """The secret is the pattern's only group, or the whole match if it has none."""

    rule: str
    pattern: re.Pattern[str]
    is_real: Callable[[str], bool]


def _shape(rule: str, pattern: str, is_real: Callable[[str], bool] = _is_real_token) -> Shape:
    return Shape(rule, re.compile(pattern, re.ASCII), is_real)


def _word_start(prefix: str) -> str:
    """The check follows the prefix, because `re` skips quickly to a leading literal."""
    after_escape = rf"(?<=\\[nrt]{prefix})|(?<=%[0-9A-F]{{2}}{prefix})"
    return rf"{prefix}(?:(?<![A-Za-z0-9-]{prefix})|{after_escape})"


SHAPES = (
    _shape("private-key", PRIVATE_KEY, lambda value: True),
    _shape("private-key", r"Private-Lines: \d+\s+([A-Za-z0-9+/=]{16,}(?:\s+[\w+/=]++(?![-:]))*)"),
    _shape("anthropic-key", r"sk-ant-[a-z]{2,8}\d\d-[\w-]{20,}"),
    _shape("openai-key", _word_start("sk-") + r"(?:proj|svcacct|admin)-[\w-]{20,}", _is_generated),
    _shape("api-key", _word_start("sk-") + r"[A-Za-z0-9]{32,}"),
    _shape("github-token", r"gh[pousr]_[A-Za-z0-9]{30,}"),
    _shape("github-token", r"github_pat_\w{30,}"),
    _shape("gitlab-token", r"glpat-[\w-]{20,}(?:\.[0-9a-z]{2}\.[0-9a-z]{9})?"),
    _shape("slack-token", r"x(?:ox[abcepors]|app)-\d[A-Za-z0-9-]{16,}"),
    _shape("slack-webhook", r"hooks\.slack\.com/(?:services|workflows|triggers)/([\w/]{24,})"),
    _shape("discord-webhook", r"discord(?:app)?\.com/api/webhooks/\d+/([\w-]{40,})"),
    _shape("google-api-key", r"AIza[\w-]{35,}"),
    _shape("google-oauth-secret", r"GOCSPX-[\w-]{24,}"),
    _shape("google-oauth-token", r"ya29\.(?:[a-z]\.)?[\w-]{30,}"),
    _shape("aws-access-key", _word_start("A[KS]IA") + r"[A-Z0-9]{16}\b"),
    _shape(
        "aws-secret-key",
        r"A[KS]IA[A-Z0-9]{16}\b(?s:.{0,80}?)(?<![\w+/])([A-Za-z0-9+/]{40})(?![\w+/=])",
        lambda value: _is_generated(value) and value != value.lower(),
    ),
    _shape("hugging-face-token", _word_start("hf_") + r"[A-Za-z0-9]{30,}", _is_generated),
    _shape("stripe-key", r"(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{20,}"),
    _shape("azure-key", r"(?:Account|SharedAccess)Key=([A-Za-z0-9+/]{40,}=*)"),
    _shape("telegram-token", r":(?<=\d{8}:)(AA[\w-]{33})(?![\w-])"),
    _shape("jwt", r"eyJ(?:(?<![\w-]eyJ)|(?<=\\neyJ))[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]{10,}"),
    _shape("url-signature", r"[?&](?:sig|X-(?:Amz|Goog)-Signature)=([\w%+/=-]{32,})"),
    _shape(
        "url-password",
        r"""://[^\s:/"'<>`]{0,100}+:(?!\d+[?#,;)\]])([^\s/"'<>`|]{1,256})@(?=[\w\[${<])""",
        _is_real_password,
    ),
    _shape(
        "authorization-header",
        r"""(?:[Aa]uthorization|AUTHORIZATION)[\\"'\]]{0,3} ?[:=,] {0,4}[\\"']{0,2}"""
        r"(?i:bearer|basic|token|apikey|api-key|bot|negotiate) {1,4}([\w.~+/-]{7,}[\w+/]=*)",
        _is_real_header,
    ),
    _shape("bearer-token", r"Bearer ([\w.~+/-]{19,}[\w+/]=*)", _is_generated),
    _shape(
        "command-password",
        r"""curl [^\n]{0,200}?(?<= )(?:-u ?|--user[ =])["']?[^\s:"']{1,80}:([^\s"'`]{4,200})""",
        _is_real_password,
    ),
    _shape(
        "command-password",
        r"""mysql(?:dump|admin)? [^\n]{0,200}?(?<= )-p["']?([^\s"'`]{6,200})""",
        _is_real_header,
    ),
)


def find_shaped_secrets(text: str) -> Iterator[Secret]:
    for shape in SHAPES:
        group = shape.pattern.groups
        for match in shape.pattern.finditer(text):
            if shape.is_real(match[group]):
                yield Secret(*match.span(group), shape.rule)
