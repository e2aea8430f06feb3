"""Finds out whether Whisper runs on a CUDA GPU. A wrong CUDA library aborts its process, so a child tries."""

import subprocess
import sys
from pathlib import Path

import ctranslate2
import numpy as np

NO_GPU = "There is no CUDA GPU."


def gpu_problem(model: Path) -> str:
    """Why the GPU can't be used; empty if it can."""
    if not ctranslate2.get_cuda_device_count():
        return NO_GPU
    try:
        trial = subprocess.run(
            [sys.executable, "-P", "-m", "voice.gpu", model], capture_output=True, text=True, timeout=120
        )
    except subprocess.TimeoutExpired:
        return "The GPU didn't answer within two minutes."
    if trial.returncode == 0:
        return ""
    reason = trial.stderr.strip().rpartition("\n")[2] or f"status {trial.returncode}"
    return f"Whisper fails on the GPU ({reason}). It needs CUDA 12's cuBLAS (libcublas12 in most distributions)."


if __name__ == "__main__":
    whisper = ctranslate2.models.Whisper(sys.argv[1], device="cuda", compute_type="auto")
    whisper.encode(ctranslate2.StorageView.from_array(np.zeros((1, whisper.n_mels, 1000), np.float32)))
