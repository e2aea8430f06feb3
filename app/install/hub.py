"""Lists a Hugging Face repository's files with their sizes and checksums."""

import os
import re

from app.errors import NotFoundError, WardenError
from app.install.download import Remote

SENTENCE_MODEL = "Xenova/all-MiniLM-L6-v2"
SENTENCE_MODEL_FILE = "model_quantized.onnx"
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
    ("openai/whisper-base.en", "model.safetensors"): (
        "d4dd5542fd6a1d35639e21384238f3bfe6c557c849d392b5905d33ee29e71db5"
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
    # These are slow to import, and are needed only for a download.
    import httpx2
    import huggingface_hub
    from huggingface_hub.errors import HfHubHTTPError

    endpoint = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    # The library's own client would wait for ever. The models are public, so the user's token stays at home.
    huggingface_hub.set_client_factory(lambda: httpx2.Client(timeout=60, follow_redirects=True))
    api = huggingface_hub.HfApi(endpoint, token=False, headers={"user-agent": "warden"})
    try:
        entries = list(api.list_repo_tree(repository, folder or None, revision=revision))
    except HfHubHTTPError as error:
        status = error.response.status_code
        if status in (401, 403, 404):
            name = f"{repository}/{folder}".rstrip("/")
            raise NotFoundError(f"{endpoint} has no {name}, or it needs a login (HTTP {status}).") from error
        raise WardenError(f"{endpoint} answered with HTTP {status}. Try again later.") from error
    except httpx2.HTTPError as error:
        cause = str(error) or type(error).__name__
        raise WardenError(f"{endpoint} can't be reached ({cause}). Check the connection and try again.") from error
    except (ValueError, KeyError, TypeError) as error:
        raise WardenError(f"{endpoint} didn't answer with a file list. Does the network need a login?") from error
    files = {}
    for entry in entries:
        name = entry.path.rpartition("/")[2]
        if isinstance(entry, huggingface_hub.RepoFile) and not name.startswith("."):
            url = huggingface_hub.hf_hub_url(repository, entry.path, revision=revision, endpoint=endpoint)
            stated = entry.lfs.sha256 if entry.lfs else entry.blob_id
            files[name] = Remote(url, name, entry.size, _DIGESTS.get((repository, name), stated))
    return files
