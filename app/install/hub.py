"""Lists a Hugging Face repository's files with their sizes and checksums."""

import os
import re
from urllib.parse import quote

from app.errors import NotFoundError, WardenError
from app.install.download import Remote, get

SENTENCE_MODEL, SENTENCE_MODEL_FILE = "Xenova/all-MiniLM-L6-v2", "model_quantized.onnx"
_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)

# Publishers retrain models under unchanged names, so these are taken from the commits that were tested.
_COMMITS = {
    "openai/whisper-tiny": "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    "openai/whisper-base": "e37978b90ca9030d5170a5c07aadb050351a65bb",
    "openai/whisper-small": "973afd24965f72e36ca33b3055d56a652f456b4d",
    SENTENCE_MODEL: "751bff37182d3f1213fa05d7196b954e230abad9",
    "rhasspy/piper-voices": "787e2bde51f316fdd6727dbe37b765f37c766413",
}
# The default weights must be these bytes, whichever mirror or branch serves them.
_DIGESTS = {
    (SENTENCE_MODEL, SENTENCE_MODEL_FILE): ("afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"),
    ("openai/whisper-base", "model.safetensors"): (
        "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b"
    ),
    ("rhasspy/piper-voices", "en_US-ljspeech-medium.onnx"): (
        "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22"
    ),
}


def is_repository(name: str) -> bool:
    return _NAME.fullmatch(name) is not None


def list_files(repository: str, folder: str = "") -> dict[str, Remote]:
    """The files directly in `folder`, by name."""
    if repository in _COMMITS:
        try:
            return _list(repository, _COMMITS[repository], folder)
        except NotFoundError:
            pass  # Some mirrors hold only the main branch.
    return _list(repository, "main", folder)


def _list(repository: str, revision: str, folder: str) -> dict[str, Remote]:
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    response = get(f"{hub}/api/models/{repository}/tree/{revision}/{quote(folder)}".rstrip("/"))
    files = {}
    try:
        for entry in response.json():
            name = entry["path"].rpartition("/")[2]
            if entry["type"] == "file" and not name.startswith("."):
                stated = entry["lfs"]["oid"] if entry.get("lfs") else entry["oid"]
                url = f"{hub}/{repository}/resolve/{revision}/{quote(entry['path'])}"
                files[name] = Remote(url, name, entry["size"], _DIGESTS.get((repository, name), stated))
    except (ValueError, KeyError, TypeError) as error:
        raise WardenError(f"{hub} didn't answer with a file list. Does the network need a login?") from error
    return files
