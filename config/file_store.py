"""Where stored files go: a folder under the home, or an S3-compatible bucket."""

import re
from typing import Any

from config.environment import setting, split_url
from config.errors import StartupError

S3_SETTINGS = [
    f"LOREWELL_S3_{name}"
    for name in ("BUCKET", "ENDPOINT", "REGION", "PREFIX", "ACCESS_KEY_ID", "SECRET_ACCESS_KEY")
]


def file_store() -> dict[str, Any]:
    if not (bucket := setting("LOREWELL_S3_BUCKET")):
        if given := next(filter(setting, S3_SETTINGS), None):
            raise StartupError(f"{given} needs LOREWELL_S3_BUCKET, the name of the bucket.")
        return {"BACKEND": "kb.storage.LocalStorage"}
    if not re.fullmatch(r"[\w.-]{1,255}", bucket, re.ASCII):
        raise StartupError(
            "LOREWELL_S3_BUCKET must be a bucket's name alone, such as wiki-files. "
            "The address goes in LOREWELL_S3_ENDPOINT, and a folder in LOREWELL_S3_PREFIX."
        )
    options = {
        "bucket_name": bucket,
        "endpoint_url": _endpoint(),
        "region_name": _region(),
        "location": _prefix(),
    }
    return {"BACKEND": "kb.bucket.BucketStorage", "OPTIONS": options | _keys()}


def _endpoint() -> str | None:
    if not (text := setting("LOREWELL_S3_ENDPOINT")):
        return None
    url = split_url(text)
    if not (url and url.scheme in ("http", "https") and text.isascii()) or set(text) & set("@?#"):
        # Without the value, which may hold a key.
        raise StartupError("LOREWELL_S3_ENDPOINT must look like https://s3.example.com.")
    return text.rstrip("/")


def _region() -> str | None:
    region = setting("LOREWELL_S3_REGION")
    if not re.fullmatch(r"[A-Za-z0-9-]*", region):
        raise StartupError("LOREWELL_S3_REGION must be a region's name, such as eu-west-1.")
    return region or None


def _prefix() -> str:
    prefix = setting("LOREWELL_S3_PREFIX").strip("/")
    if prefix and {"", ".", ".."} & set(prefix.split("/")):
        raise StartupError("LOREWELL_S3_PREFIX must be a folder's name, such as teams/wiki.")
    return prefix


def _keys() -> dict[str, str | None]:
    """With neither, boto3 looks for credentials itself, such as the machine's role."""
    key, secret = setting("LOREWELL_S3_ACCESS_KEY_ID"), setting("LOREWELL_S3_SECRET_ACCESS_KEY")
    if bool(key) != bool(secret):
        raise StartupError(
            "Set both LOREWELL_S3_ACCESS_KEY_ID and LOREWELL_S3_SECRET_ACCESS_KEY, or neither."
        )
    if not (key + secret).isascii() or not (key + secret).isprintable():
        raise StartupError("An S3 key has a character that no key has. Copy it again.")
    # The environment's AWS_SESSION_TOKEN belongs to other keys.
    return {"access_key": key, "secret_key": secret, "security_token": None} if key else {}
