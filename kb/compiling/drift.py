"""How a checkout differs from what was compiled, and bringing it into line."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from kb.compiling.checkout import Checkout, is_generated
from kb.compiling.manifest import MANIFEST, fingerprint, is_manifest, read_manifest
from kb.errors import InvalidInput


@dataclass(frozen=True)
class Drift:
    missing: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    # Written by an earlier compile, and no longer wanted.
    stale: list[str] = field(default_factory=list)
    # No longer wanted either, but changed by hand since, and so now someone else's.
    adopted: list[str] = field(default_factory=list)
    # Someone else's, where a compiled file belongs.
    in_the_way: list[str] = field(default_factory=list)

    @property
    def paths(self) -> list[str]:
        paths = [*self.missing, *self.changed, *self.stale, *self.in_the_way]
        return sorted(paths, key=lambda path: (is_generated(path), path))


def find_drift(checkout: Checkout, files: Mapping[str, bytes]) -> Drift:
    manifest = checkout.read(MANIFEST) or b""
    written = read_manifest(manifest)
    ours = {*written, MANIFEST} if is_manifest(manifest) else set(written)
    drift = Drift()
    for path, wanted in files.items():
        if (found := checkout.read(path)) is None:
            drift.missing.append(path)
        elif not is_generated(path) and found != wanted:
            drift.changed.append(path)
        elif fingerprint(found) != fingerprint(wanted):
            (drift.changed if path in ours else drift.in_the_way).append(path)
    for path in sorted(written.keys() - files.keys()):
        if (found := checkout.read(path)) is not None:
            (drift.stale if fingerprint(found) in written[path] else drift.adopted).append(path)
    return drift


def remove_drift(checkout: Checkout, files: Mapping[str, bytes], drift: Drift) -> None:
    """In an order that leaves no link dead, and no file unlisted, if it is interrupted."""
    if drift.in_the_way:
        raise InvalidInput(
            f"Nothing was written: {drift.in_the_way[0]} is not listed in {MANIFEST} as "
            "Lorewell's. Move or delete it."
        )
    if not drift.paths:
        return
    checkout.write(MANIFEST, files[MANIFEST] + (checkout.read(MANIFEST) or b""))
    unwritten = {*drift.missing, *drift.changed} - {MANIFEST}
    for path in sorted(unwritten, key=lambda path: (-path.count("/"), path)):
        checkout.write(path, files[path])
    for path in drift.stale:
        checkout.remove(path)
    checkout.write(MANIFEST, files[MANIFEST])
