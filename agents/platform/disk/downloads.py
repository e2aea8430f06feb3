import itertools
import re
from pathlib import Path


def free_path(folder: Path, name: str) -> Path:
    """For a file that a stranger has named: inside `folder`, not hidden, and not taken."""
    plain = Path(re.sub(r"[^\w .,()+-]", "_", name).strip(". ") or "download")
    stem, ending = plain.stem.encode()[:180].decode(errors="ignore"), plain.suffix[:12]
    paths = (folder / f"{stem}{f' ({count})' * (count > 1)}{ending}" for count in itertools.count(1))
    return next(path for path in paths if not path.exists())
