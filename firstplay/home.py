"""Secrets that are generated once and kept in FIRSTPLAY_HOME."""

import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def kept_secret(path: Path, *, size: int) -> str:
    """The secret in `path`, made from `size` random bytes if there is none yet."""
    if not path.exists():
        # Processes that start together must agree, so the file appears whole or not at all.
        with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
            draft.write(secrets.token_urlsafe(size))
        with suppress(FileExistsError):
            path.hardlink_to(draft.name)
        Path(draft.name).unlink()
    return path.read_text().strip()
