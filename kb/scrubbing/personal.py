"""Personal data, which a site admin switches on rule by rule.

Where a number has a check digit it must be right, which spares most numbers that only look alike.
"""

import ipaddress
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from kb.scrubbing.secret import Secret

# Not part of a longer word, number, version or path.
_START = r"(?<![\w+/-])(?<![\w)][.])"
_END = r"(?![\w-]|[./]\d)"
_FILE_ENDINGS = ("png", "jpg", "jpeg", "gif", "svg", "webp", "js", "css", "md", "py", "json")
_VERSION = re.compile(r"0\.|[1-4]\.1?[0-9]\.1?[0-9]\.")
_CARD_PREFIX = re.compile(r"4|5[1-5]|2[2-7]|3[0456789]|6[0245]")
_IBAN_LENGTHS = {
    15: "NO",
    16: "BE",
    18: "DK FI FK FO GL NL SD",
    19: "MK SI",
    20: "AT BA EE KZ LT LU MN XK",
    21: "CH HR LI LV",
    22: "BG BH CR DE GB GE IE ME RS VA",
    23: "AE GI IL IQ OM SO TL",
    24: "AD CZ ES MD PK RO SA SE SK TN VG",
    25: "LY PT ST",
    26: "IS TR",
    27: "BI DJ FR GR IT MC MR SM",
    28: "AL AZ BY CY DO GT HN HU LB NI PL SV",
    29: "BR EG PS QA UA",
    30: "JO KW MU YE",
    31: "MT SC",
    32: "LC",
    33: "RU",
}
_SPANISH_LETTERS = "TRWAGMYFPDXBNJZSQVHLCKE"


@dataclass(frozen=True)
class Form:
    """A way of writing the data. `length` gives how much of a match is real: all, some or none."""

    pattern: re.Pattern[str]
    length: Callable[[str], int]


@dataclass(frozen=True)
class PersonalRule:
    name: str
    label: str
    description: str
    forms: tuple[Form, ...]

    def find(self, text: str) -> Iterator[Secret]:
        for form in self.forms:
            for match in form.pattern.finditer(text):
                if length := form.length(match[0]):
                    yield Secret(match.start(), match.start() + length, self.name)


def _form(pattern: str, is_real: Callable[[str], object] = bool) -> Form:
    return Form(re.compile(pattern), lambda value: len(value) if is_real(value) else 0)


def _grouped(pattern: str, is_real: Callable[[str], object]) -> Form:
    """The last groups of a match may be what follows the number, such as a card's expiry."""

    def length(value: str) -> int:
        while value and not is_real(value):
            value = value.rpartition(" ")[0]
        return len(value)

    return Form(re.compile(pattern), length)


def _digits(value: str) -> str:
    return re.sub("[^0-9]", "", value)


def _is_email(value: str) -> bool:
    """Not `logo@2x.png`, nor the `git@host` of a repository's address."""
    return not value.startswith("git@") and value.rpartition(".")[2].lower() not in _FILE_ENDINGS


def _passes_luhn(digits: str) -> bool:
    doubled = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(number // 10 + number % 10 for number in doubled) % 10 == 0


def _is_card(value: str) -> bool:
    digits = _digits(value)
    return 14 <= len(digits) <= 19 and bool(_CARD_PREFIX.match(digits)) and _passes_luhn(digits)


def _is_iban(value: str) -> bool:
    compact = value.replace(" ", "")
    number = "".join(str(int(character, 36)) for character in compact[4:] + compact[:4])
    return compact[:2] in _IBAN_LENGTHS.get(len(compact), "") and int(number) % 97 == 1


def _is_spanish_id(value: str) -> bool:
    number = _digits(value.translate(str.maketrans("XYZ", "012"))[:-1])
    return _SPANISH_LETTERS[int(number) % 23] == value[-1]


def _is_french_id(value: str) -> bool:
    digits = _digits(value)
    return 97 - int(digits[:13]) % 97 == int(digits[13:])


def _is_brazilian_id(value: str) -> bool:
    digits = [int(digit) for digit in _digits(value)]
    return all(
        sum(digit * (size + 1 - place) for place, digit in enumerate(digits[:size])) * 10 % 11 % 10
        == digits[size]
        for size in (9, 10)
    )


def _is_an_address(value: str) -> bool:
    """Of some machine: not the loopback, a mask, or what reads better as a version number."""
    try:
        address = ipaddress.ip_address(value)
    except ValueError:
        return False
    is_special = address.is_loopback or address.is_multicast or address.is_reserved
    return not (is_special or _VERSION.match(value))


_RULES = (
    PersonalRule(
        "email",
        "E-mail addresses",
        "Not a login such as git@host, ssh://me@host or me@host:path.",
        (
            _form(
                r"(?<![\w.%+-])(?<!://)\w(?>[\w.%+'-]|\\_){0,63}+(?<!\.)@"
                r"(?:[\w-]{1,63}+\.){1,8}[^\W\d_]{2,24}(?!\w|\.\w|:[\w/~])",
                _is_email,
            ),
        ),
    ),
    PersonalRule(
        "phone",
        "Phone numbers",
        "With a + and a country code, in North American groups, or in groups after a leading 0.",
        (
            _grouped(
                rf"{_START}\+[1-9][0-9]{{0,14}}+(?:[ .-]?\([0-9]{{1,4}}\) ?[0-9]{{1,8}}+)?"
                rf"(?:[ .-][0-9]{{1,10}}+){{0,6}}{_END}",
                lambda value: 9 <= len(_digits(value)) <= 15 and value.count(".") != 1,
            ),
            _form(
                rf"{_START}(?:1[ .-])?(?:\([2-9][0-9]{{2}}\) ?|[2-9][0-9]{{2}}[.-])"
                rf"[2-9][0-9]{{2}}[ .-][0-9]{{4}}{_END}"
            ),
            _form(
                rf"{_START}(?<![0-9][ :])0[1-9](?:[0-9]{{1,3}} [0-9]{{3,4}} ?[0-9]{{3,4}}"
                rf"|(?:[ .][0-9]{{2}}){{4}}){_END}(?! [0-9])",
                lambda value: len(_digits(value)) >= 10,
            ),
        ),
    ),
    PersonalRule(
        "card-number",
        "Payment card numbers",
        "14 to 19 digits with an issuer’s prefix, which pass the Luhn check.",
        (
            _grouped(
                rf"{_START}(?:[0-9]{{14,19}}|[0-9]{{4}}(?:[ -][0-9]{{3,6}}){{2,4}}){_END}", _is_card
            ),
        ),
    ),
    PersonalRule(
        "iban",
        "Bank accounts (IBAN)",
        "With the right length for their country and the right check digits.",
        (
            _grouped(
                rf"{_START}[A-Z]{{2}}[0-9]{{2}}(?: ?[A-Z0-9]{{4}}){{2,7}}(?: ?[A-Z0-9]{{1,3}})?\b",
                _is_iban,
            ),
        ),
    ),
    PersonalRule(
        "national-id",
        "National ids",
        "US Social Security, UK National Insurance, Spanish DNI or NIE, French NIR, Brazilian CPF.",
        (
            _form(rf"{_START}(?!000|666|9)[0-9]{{3}}-(?!00)[0-9]{{2}}-(?!0000)[0-9]{{4}}{_END}"),
            _form(
                rf"{_START}[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z](?: ?[0-9]{{2}}){{3}} ?[A-D]{_END}"
            ),
            _form(rf"{_START}[0-9XYZ][0-9]{{7}}-?[A-Z]{_END}", _is_spanish_id),
            _form(
                rf"{_START}[12] ?[0-9]{{2}} ?(?:0[1-9]|1[0-2]) ?[0-9]{{2}}(?: ?[0-9]{{3}}){{2}}"
                rf" ?[0-9]{{2}}{_END}",
                _is_french_id,
            ),
            _form(rf"{_START}[0-9]{{3}}(?:\.[0-9]{{3}}){{2}}-[0-9]{{2}}{_END}", _is_brazilian_id),
        ),
    ),
    PersonalRule(
        "ip-address",
        "IP addresses",
        "IPv4 and global IPv6. The loopback, masks and version numbers such as 1.4.5.0 stay.",
        (
            _form(
                r"(?<![\w.-])(?<![=<>~]=)(?<![Vv]ersion )(?<![Ss]ection )"
                r"[0-9]{1,3}(?:\.[0-9]{1,3}){3}(?![\w-]|\.\w)",
                _is_an_address,
            ),
            _form(
                r"(?<![\w:])[23][0-9A-Fa-f]{3}(?::[0-9A-Fa-f]{0,4}){1,6}:[0-9A-Fa-f]{1,4}\b",
                _is_an_address,
            ),
        ),
    ),
)
PERSONAL_RULES = {rule.name: rule for rule in _RULES}
