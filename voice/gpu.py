"""Finds out whether Whisper runs on a CUDA GPU. A wrong CUDA library aborts its process, so a child tries."""

import ctypes
import subprocess
import sys
from pathlib import Path

import ctranslate2
import numpy as np

NO_GPU = "There is no CUDA GPU."
LIBRARIES = ("libcublasLt.so.12", "libcublas.so.12")
"""In the order in which they are loaded."""


def is_there() -> bool:
    return bool(ctranslate2.get_cuda_device_count())


def load_libraries(folder: Path) -> None:
    """CTranslate2 asks for them by name, and then gets these. Without the folder it gets the system's."""
    for name in LIBRARIES if folder.exists() else ():
        ctypes.CDLL(str(folder / name))


def gpu_problem(model: Path, libraries: Path) -> str:
    """Why the GPU can't be used; empty if it can."""
    if not is_there():
        return NO_GPU
    try:
        trial = subprocess.run(
            [sys.executable, "-P", "-m", "voice.gpu", model, libraries], capture_output=True, text=True, timeout=120
        )
    except subprocess.TimeoutExpired:
        return "The GPU didn't answer within two minutes."
    if trial.returncode == 0:
        return ""
    reason = trial.stderr.strip().rpartition("\n")[2] or f"status {trial.returncode}"
    return f"Whisper fails on the GPU ({reason}). `warden setup` offers the library that it needs."


if __name__ == "__main__":
    load_libraries(Path(sys.argv[2]))
    whisper = ctranslate2.models.Whisper(sys.argv[1], device="cuda", compute_type="auto")
    whisper.encode(ctranslate2.StorageView.from_array(np.zeros((1, whisper.n_mels, 1000), np.float32)))
