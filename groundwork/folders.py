"""Writing a folder of results, and zipping it."""

import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from groundwork.errors import InputError


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """An empty draft. Its files replace the folder's only once all of them exist."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".partial-") as draft:
            yield Path(draft)
            for path in list(Path(draft).rglob("*.*")):
                target = folder / path.relative_to(draft)
                target.parent.mkdir(exist_ok=True)
                path.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from None


def zip_folder(folder: Path, file: IO[bytes]) -> None:
    # The usual level takes over twice as long, to make tables a sixth smaller.
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as zipped:
        for path in sorted(folder.rglob("*.*")):
            zipped.write(path, path.relative_to(folder))
