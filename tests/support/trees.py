import os
from pathlib import Path


def snapshot(folder, times=False):
    """Every name below `folder`, with its bytes or link, its mode and its attributes."""
    found = {}
    for parent, folders, files in os.walk(folder):
        for path in (Path(parent, name) for name in folders + files):
            facts = path.lstat()
            content = path.readlink() if path.is_symlink() else path.read_bytes() if path.is_file() else None
            marks = os.listxattr(path, follow_symlinks=False)
            found[str(path)] = (content, facts.st_mode, facts.st_uid, marks, times and facts.st_mtime_ns)
    return found
