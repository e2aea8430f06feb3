"""The sentence model, and the reflexes' classifier that is fitted on it once."""

import hashlib
import threading
from datetime import UTC, datetime
from pathlib import Path
from zipfile import BadZipFile

from agents.contracts.embedding import Embed
from agents.contracts.errors import ModelError, ToolError
from agents.platform.files import write_atomically
from agents.reflex.classifier import Classifier, fit
from agents.reflex.reflexes import Reflexes
from app.errors import NotFoundError, WardenError
from app.install import hub
from app.install.download import Report, exclusively, fetch_all
from app.shipped_phrases import phrase_files, shipped_phrases

REPOSITORY = hub.SENTENCE_MODEL
_MODEL_FILE = hub.SENTENCE_MODEL_FILE
_LABEL = "Sentence model"


class SentenceModel:
    """Downloads and loads the model that turns sentences into vectors, for the reflexes and for memory."""

    def __init__(self, cache: Path) -> None:
        self._folder = cache / "embeddings" / REPOSITORY.replace("/", "--")
        self.tokenizer = self._folder / "tokenizer.json"
        self._loading = threading.Lock()
        self._embedder: Embed | None = None

    def ready(self) -> bool:
        return (self._folder / _MODEL_FILE).is_file()

    def fetch(self, report: Report) -> None:
        with exclusively(self._folder, _LABEL, report):
            if not self.ready():
                files = hub.list_files(REPOSITORY) | hub.list_files(REPOSITORY, "onnx")
                if not {"tokenizer.json", _MODEL_FILE} <= files.keys():
                    raise NotFoundError(f"{REPOSITORY} lacks {_MODEL_FILE}. Check HF_ENDPOINT.")
                fetch_all([files["tokenizer.json"], files[_MODEL_FILE]], self._folder, _LABEL, report)

    def embedder(self) -> Embed | None:
        """The loaded model, or None while it is missing or damaged. `classifier` raises an error that says why."""
        try:
            return self._loaded() if self.ready() else None
        except ModelError:
            return None

    def classifier(self, reflexes: Reflexes) -> Classifier:
        """Loads the reflexes' classifier. The first time after the examples change, fitting takes a few seconds."""
        if not self.ready():
            raise NotFoundError(
                "The sentence model isn't downloaded yet, so few phrasings work. Run `warden setup`."
            )
        sources = b"".join(each.read_bytes() for each in phrase_files())
        weights = self._folder / f"reflexes-{hashlib.sha256(sources).hexdigest()[:16]}.npz"
        try:
            embed = self._loaded()
            try:
                return Classifier(embed, weights)
            except (OSError, ValueError, KeyError, EOFError, BadZipFile):
                now = datetime(2027, 1, 1, tzinfo=UTC)
                examples = shipped_phrases().examples()
                framed = {(frame, kind) for text, kind in examples for frame in reflexes.framed(text, kind, now)}
                write_atomically(weights, fit(embed, sorted(framed)))
                return Classifier(embed, weights)
        except (ModelError, ToolError, OSError) as error:
            raise WardenError(f"The reflexes' classifier can't be prepared. {error}") from error

    def _loaded(self) -> Embed:
        from agents.models.embedder import Embedder

        with self._loading:
            self._embedder = self._embedder or Embedder(self._folder / _MODEL_FILE)
            return self._embedder
