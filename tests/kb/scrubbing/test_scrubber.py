"""Every credential here is made up, and assembled at run time to keep it out of the repository."""

import base64
import json
import random
import string
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from kb.scrubbing import Scrubbed, scrub
from kb.scrubbing.catalogue import WINDOW

COMMONPLACE = Path(__file__).parents[4] / "shared/corpora/imports/commonplace"
HEX = "0123456789abcdef"
UPPER = string.ascii_uppercase + "234567"
chance = random.Random(7)


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(chance.choices(alphabet, k=length))


def encoded(text):
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


def key_lines(label="RSA PRIVATE KEY"):
    return [f"-----BEGIN {label}-----", noise(64), noise(64), "Qw==", f"-----END {label}-----"]


GITHUB = "ghp" + "_" + noise(36)
SHA1, SHA256 = noise(40, HEX), noise(64, HEX)
UUID = "-".join(noise(length, HEX) for length in (8, 4, 4, 4, 12))
JWT = ".".join([encoded('{"alg":"HS256"}'), encoded('{"sub":"1234567890"}'), noise(43)])

TOKENS = [
    ("anthropic-key", "sk-ant" + f"-api03-{noise(40)}_{noise(52)}AA"),
    ("openai-key", "sk-proj" + f"-{noise(60)}-{noise(60)}"),
    ("api-key", "sk" + "-" + noise(48)),
    ("github-token", GITHUB),
    ("github-token", "github" + f"_pat_{noise(22)}_{noise(59)}"),
    ("gitlab-token", "glpat" + "-" + noise(20)),
    ("slack-token", "xox" + f"b-{noise(12, string.digits)}-{noise(12, string.digits)}-{noise(24)}"),
    ("google-api-key", "AI" + "za" + noise(35)),
    ("google-oauth-secret", "GOCSPX" + "-" + noise(28)),
    ("google-oauth-token", "ya29" + "." + noise(90)),
    ("aws-access-key", "AK" + "IA" + noise(16, UPPER)),
    ("hugging-face-token", "hf" + "_" + noise(34, string.ascii_letters)),
    ("stripe-key", "sk" + "_live_" + noise(99)),
    ("jwt", JWT),
    ("npmjsaccesstoken", "npm" + "_" + noise(36)),
    ("pypi-upload-token", "pypi" + "-AgEIcHlwaS5vcmc" + noise(80)),
    ("sendgrid", "SG" + f".{noise(22)}.{noise(43)}"),
    ("digitalocean", "dop" + "_v1_" + noise(64, HEX)),
    ("shopify-access-token", "shpat" + "_" + noise(32, HEX)),
    ("databricks-api-token", "dapi" + noise(32, HEX)),
    ("linear-api-key", "lin" + "_api_" + noise(40)),
    ("groq-api-key", "gsk" + "_" + noise(52)),
    ("pulumi-api-token", "pul" + "-" + noise(40, HEX)),
    ("vault-service-token", "hvs" + "." + noise(95)),
]
IN_CONTEXT = [
    ("url-password", "postgres://app:{}@db.internal:5432/app", "swordfish"),
    ("url-password", "redis://:{}@cache:6379", "p@ss" + noise(8)),
    ("url-password", "mongodb+srv://app:{}@cluster.internal/x", noise(12)),
    ("url-signature", "https://files.internal/a?sv=1&sig={}&se=2", noise(44)),
    (
        "slack-webhook",
        "https://hooks.slack.com/services/{}",
        f"T0{noise(8)}/B0{noise(8)}/{noise(24)}",
    ),
    ("authorization-header", "curl -H 'Authorization: Bearer {}' host", noise(40, HEX)),
    ("authorization-header", '{{"Authorization": "Basic {}"}}', encoded("app:" + noise(11))),
    ("command-password", "curl -u app:{} host", noise(12)),
    ("command-password", "mysql -u app -p{} shop", "Tr0ub4dor"),
    ("azure-key", "AccountName=a;AccountKey={};EndpointSuffix=b", noise(86) + "=="),
    ("telegram-token", "/bot123456789:{}/getMe", "AA" + noise(33)),
    ("aws-secret-access-key", "aws_secret_access_key = {}", noise(20) + "/" + noise(19)),
    ("credential", "export API_KEY={}\r\n", noise(32, HEX)),
    ("credential", "DEPLOY_TOKEN={}", SHA1),
    ("credential", '{{"clientSecret": "{}"}}', UUID),
    ("credential", "X-Api-Key: {}", noise(24)),
    ("credential", "https://host/a?access_token={}&page=2", noise(30)),
    ("credential", "deploy --token {} --force", noise(30)),
    ("password", "password = {}", "hunter2"),
    ("password", 'password = "{}"', "correct horse battery staple"),
    ("password", "DB_PASSWORD={}", "swordfish"),
    ("password", "密码 é\x00 password: {}", "S3cr3t!pass"),
    ("password", r"{{\"password\": \"{}\"}}", "Tr0ub4dor&3"),
    ("password", "**Password:** `{}`", "Tr0ub4dor&3"),
    ("password", "The password is {}.", "Tr0ub4dor"),
    ("password", "| password | {} |", "Tr0ub4dor"),
    ("password", "<password>{}</password>", "Tr0ub4dor"),
    ("password", "Server=db;Password={};User Id=app", "Tr0ub4dor"),
]
HARMLESS = [
    f"Fixed in {SHA1}, image sha256:{SHA256}, request {UUID}.",
    f"sourcegraph commit {SHA1}",
    f"key: {SHA256}\ntoken: {UUID}\nCACHE_KEY={SHA256}\nidempotency_key={UUID}",
    f"next_page_token={noise(30)} public_key={noise(44)}",
    "API_KEY=<your-token> TOKEN=$TOKEN PASSWORD=${DB_PASSWORD} SECRET={{ secret }}",
    "PASSWORD=changeme password: xxxxxxxx api_key: YOUR_API_KEY_123 password=********",
    "ghp" + "_" + "x" * 36,
    "sk-ant" + "-api03-your-key-goes-right-here",
    "postgres://user:password@localhost postgres://app:$PGPASSWORD@db http://host:80?to=a@b",
    "Authorization: Bearer $TOKEN, and Authorization: Basic authentication",
    "password = get_password(user1)\npassword = self.password2\npassword = new_password1",
    'secret = os.environ["SECRET"]\npassword: Optional[str]\npassword: !vault\nPWD=/home/app',
    "The password is required. Token: expires hourly. The secret: consistency.",
    "Keys start with -----BEGIN PRIVATE KEY----- and end with -----END PRIVATE KEY-----.",
    "Password:&nbsp;&nbsp;&nbsp;",
    "a task-proj-management-overview-for-2024-and-later page",
    "\n".join(key_lines("PUBLIC KEY")),
    "",
    "a lone surrogate \ud800",
]


@pytest.mark.parametrize("frame", ["{}", "Use {}.", "é ({}), `x`", "**{}**", '"{}"', "?a={}&b=1"])
@pytest.mark.parametrize(("rule", "token"), TOKENS, ids=[rule for rule, _ in TOKENS])
def test_a_token_is_removed_wherever_it_stands(rule, token, frame):
    scrubbed = scrub(frame.format(token))

    [found] = scrubbed.rules
    assert found.startswith(rule) or found == "npm-access-token"
    assert scrubbed.text == frame.format(f"SCRUBBED-{found}")


@pytest.mark.parametrize(("rule", "frame", "value"), IN_CONTEXT, ids=range(len(IN_CONTEXT)))
def test_only_the_value_is_removed(rule, frame, value):
    assert scrub(frame.format(value)) == Scrubbed(frame.format(f"SCRUBBED-{rule}"), (rule,))


@pytest.mark.parametrize("text", HARMLESS, ids=range(len(HARMLESS)))
def test_hashes_placeholders_code_and_prose_are_spared(text):
    assert scrub(text) == Scrubbed(text, ())


@pytest.mark.parametrize("joint", ["\n", "\r\n", "\\n", "\n    ", "\n> ", " "])
@pytest.mark.parametrize("label", ["PRIVATE KEY", "OPENSSH PRIVATE KEY", "PGP PRIVATE KEY BLOCK"])
def test_a_private_key_goes_whole(joint, label):
    key = joint.join(key_lines(label))
    assert scrub(f"Before\n{key}\nAfter").text == "Before\nSCRUBBED-private-key\nAfter"


def test_an_encrypted_key_goes_with_its_headers():
    first, *rest = key_lines()
    key = "\n".join([first, "Proc-Type: 4,ENCRYPTED", "DEK-Info: AES-128-CBC,0A1B", "", *rest])
    assert scrub(key).text == "SCRUBBED-private-key"


def test_a_cut_off_key_does_not_take_the_prose_after_it():
    key = "\n".join(key_lines()[:3])
    assert scrub(f"{key}\n\nThen restart.").text == "SCRUBBED-private-key\n\nThen restart."


def test_a_service_account_file_stays_json():
    account = {"type": "service_account", "private_key": "\n".join(key_lines()) + "\n"}
    scrubbed = json.loads(scrub(json.dumps(account)).text)
    assert scrubbed == {"type": "service_account", "private_key": "SCRUBBED-private-key\n"}


def test_an_aws_secret_is_known_by_the_key_id_beside_it():
    row = "AK" + f"IA{noise(16, UPPER)},{noise(40)}"
    assert scrub(row).text == "SCRUBBED-aws-access-key,SCRUBBED-aws-secret-key"


def test_a_token_inside_base64_is_removed():
    data = base64.b64encode(f"use {GITHUB} now".encode()).decode()
    assert scrub(f"data: {data}\n").text == "data: SCRUBBED-github-pat\n"


def test_frontmatter_keeps_its_structure():
    text = f"a: {GITHUB}\nb: [{GITHUB}, x]\nc: {{password: Tr0ub4dor, d: 1}}\n"
    assert YAML(typ="safe").load(scrub(text).text) == {
        "a": "SCRUBBED-github-token",
        "b": ["SCRUBBED-github-token", "x"],
        "c": {"password": "SCRUBBED-password", "d": 1},
    }


def test_each_secret_is_counted_and_a_comment_cannot_exempt_it():
    assert scrub(f"{GITHUB} {GITHUB} # gitleaks:allow").rules == ("github-token", "github-token")


@pytest.mark.parametrize("lead", [WINDOW - 45, WINDOW - 20, WINDOW, 3 * WINDOW + 1])
def test_a_token_is_found_across_windows(lead):
    token = "gsk" + "_" + noise(52)
    assert scrub("é" * lead + f" {token}").text == "é" * lead + " SCRUBBED-groq-api-key"


def test_scrubbing_twice_changes_nothing():
    mixer = random.Random(1)
    pieces = [token for _, token in TOKENS] + HARMLESS
    pieces += [frame.format(value) for _, frame, value in IN_CONTEXT]
    for _ in range(300):
        text = mixer.choice([" ", "\n", "", "=", ":"]).join(mixer.sample(pieces, 4))
        once = scrub(text).text
        assert scrub(once) == Scrubbed(once, ())


@pytest.mark.parametrize(
    "unit", ["a", "eyJ", "-----BEGIN PRIVATE KEY-----\n", "://a:", "key=", " "]
)
def test_long_repetitive_input_is_left_alone(unit):
    assert scrub(unit * (100_000 // len(unit))).rules == ()


@pytest.mark.skipif(not COMMONPLACE.is_dir(), reason="../shared/corpora is absent")
def test_a_real_wiki_raises_no_alarm():
    notes = [path.read_text(encoding="utf-8") for path in COMMONPLACE.rglob("*.md")]
    assert len(notes) == 367
    assert [rule for note in notes for rule in scrub(note).rules] == []
