"""Finds the Whisper model and the Piper voice that the settings name, and fetches them."""

import re
import shutil
from pathlib import Path

from app.errors import NotFoundError, WardenError
from app.install import hub
from app.install.download import Progress, Report, exclusively, fetch_all
from app.install.sentence_model import SentenceModel
from app.settings import VoiceSettings
from voice.errors import VoiceError
from voice.languages import LANGUAGES

WHISPER_SIZES = ("tiny", "base", "small", "medium", "large-v3-turbo")
_ALSO_FOR_ENGLISH_ALONE = ("tiny", "base", "small", "medium")
VOICES = ("en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high")

_USUAL_VOICES = """
en_US-ljspeech-medium ar_JO-kareem-medium ca_ES-upc_ona-medium cs_CZ-jirka-medium da_DK-talesyntese-medium
de_DE-thorsten-medium el_GR-rapunzelina-low es_ES-davefx-medium fa_IR-amir-medium fi_FI-harri-medium
fr_FR-siwis-medium hu_HU-anna-medium is_IS-bui-medium it_IT-paola-medium nl_BE-nathalie-medium
no_NO-talesyntese-medium pl_PL-darkman-medium pt_BR-faber-medium ro_RO-mihai-medium ru_RU-denis-medium
sk_SK-lili-medium sl_SI-artur-medium sv_SE-nst-medium tr_TR-dfki-medium uk_UA-lada-x_low vi_VN-vais1000-medium
zh_CN-huayan-medium
"""
_VOICE_NAME = re.compile(r"(?P<locale>(?P<language>[a-z]{2,3})_[A-Z]{2})-(?P<name>\w+)-(?P<quality>\w+)")
_CHECKPOINT = ("config.json", "generation_config.json", "preprocessor_config.json", "tokenizer.json")
_READY_MADE = ("config.json", "preprocessor_config.json", "tokenizer.json", "vocabulary.json", "vocabulary.txt")


def _is_path(name: str) -> bool:
    return name.startswith(("/", "~", "."))


def _is_whole(whisper: Path) -> bool:
    return (whisper / "model.bin").is_file()


class SpeechModels:
    """The files in the cache, or at the user's own paths, that the voice settings call for."""

    def __init__(self, cache: Path, settings: VoiceSettings) -> None:
        self._cache = cache
        self._whisper = settings.whisper_model
        self._language = settings.language
        usual = (name for name in _USUAL_VOICES.split() if name.startswith(f"{settings.language}_"))
        self.voice_name = settings.voice or next(usual, "")

    def whisper(self) -> Path:
        """The CTranslate2 model's folder. Raises NotFoundError until it is there."""
        if _is_path(self._whisper):
            if not _is_whole(folder := Path(self._whisper).expanduser()):
                raise NotFoundError(f"{folder} has no CTranslate2 model.bin. Correct voice.whisper_model.")
            return folder
        for folder in filter(_is_whole, self._whisper_folders().values()):
            return folder
        raise NotFoundError(f"The Whisper model {self._whisper} isn't downloaded yet. Run `warden setup`.")

    def voice(self) -> Path:
        """The voice's ONNX file. Raises NotFoundError until it is there."""
        file = self._voice_file()
        if not file.is_file():
            if _is_path(self.voice_name):
                raise NotFoundError(f"There is no voice at {file}. Correct voice.voice.")
            raise NotFoundError(f"The voice {self.voice_name} isn't downloaded yet. Run `warden setup`.")
        return file

    def ready(self) -> bool:
        try:
            self.whisper()
            if self.voice_name:
                self.voice()
        except WardenError:
            return False
        return SentenceModel(self._cache).ready()

    def fetch(self, report: Report) -> None:
        """Download whatever is missing."""
        if not _is_path(self._whisper):
            self.fetch_whisper(report)
        SentenceModel(self._cache).fetch(report)
        if self.voice_name:
            self.fetch_voice(report)
        self.whisper()

    @property
    def lack_of_a_voice(self) -> str:
        """For a language with no usual voice, what that means for the user. Otherwise it is empty."""
        if self.voice_name:
            return ""
        language = LANGUAGES[self._language]
        return f"Warden knows no voice for {language}, so it answers in writing. You can name one in voice.voice."

    def _whisper_folders(self) -> dict[str, Path]:
        """The repositories that will do, each with its folder. One for English alone is better, and comes first."""
        name = self._whisper if "/" in self._whisper else f"openai/whisper-{self._whisper}"
        if not hub.is_repository(name):
            raise NotFoundError(f"{self._whisper!r} isn't a Whisper model. Try {', '.join(WHISPER_SIZES)}.")
        has_a_better = self._language == "en" and self._whisper in _ALSO_FOR_ENGLISH_ALONE
        names = [f"{name}.en", name] if has_a_better else [name]
        return {each: self._cache / "whisper" / each.replace("/", "--") for each in names}

    def _voice_file(self) -> Path:
        if not self.voice_name:
            raise NotFoundError(self.lack_of_a_voice)
        if _is_path(self.voice_name):
            return Path(self.voice_name).expanduser()
        if not _VOICE_NAME.fullmatch(self.voice_name):
            raise NotFoundError(f"{self.voice_name!r} isn't a Piper voice. Try {', '.join(VOICES)}.")
        return self._cache / "voices" / self.voice_name / f"{self.voice_name}.onnx"

    def fetch_whisper(self, report: Report) -> Path:
        """Downloads the best model that can be had, and returns its folder."""
        choices = list(self._whisper_folders().items())
        best, (general, folder) = choices[0], choices[-1]
        try:
            self._fetch_whisper(*best, report)
        except WardenError as error:
            # Some mirrors lack the English one. With no network, the one that is already here will do.
            if len(choices) == 1 or not (isinstance(error, NotFoundError) or _is_whole(folder)):
                raise
            self._fetch_whisper(general, folder, report)
        return self.whisper()

    def _fetch_whisper(self, repository: str, folder: Path, report: Report) -> None:
        label = f"Whisper {self._whisper}"
        with exclusively(folder, label, report):
            if _is_whole(folder):
                return
            files = hub.list_files(repository)
            if "tokenizer.json" not in files or not files.keys() & {"model.bin", "model.safetensors"}:
                raise NotFoundError(f"{repository} holds no Whisper model that Warden can load.")
            # The weights come last: their presence is what marks a model as whole.
            if "model.bin" in files:
                wanted = [files[name] for name in (*_READY_MADE, "model.bin") if name in files]
                fetch_all(wanted, folder, label, report)
                return
            source = folder.with_name(f"{folder.name}.download")
            wanted = [files[name] for name in (*_CHECKPOINT, "model.safetensors") if name in files]
            fetch_all(wanted, source, label, report)
            report(Progress(f"Preparing {label}"))
            _convert(source, folder)

    def fetch_voice(self, report: Report) -> Path:
        if not _is_path(self.voice_name):
            self._fetch_voice(report)
        return self.voice()

    def _fetch_voice(self, report: Report) -> None:
        file = self._voice_file()
        label = f"Voice {self.voice_name}"
        with exclusively(file.parent, label, report):
            if file.is_file():
                return
            folder = _VOICE_NAME.sub(r"\g<language>/\g<locale>/\g<name>/\g<quality>", self.voice_name)
            try:
                files = hub.list_files("rhasspy/piper-voices", folder)
                wanted = [files[f"{file.name}.json"], files[file.name]]
            except (NotFoundError, KeyError):
                raise NotFoundError(f"Piper has no voice {self.voice_name}. Try {', '.join(VOICES)}.") from None
            card = [files["MODEL_CARD"]] if "MODEL_CARD" in files else []
            fetch_all(card + wanted, file.parent, label, report)


def _convert(source: Path, folder: Path) -> None:
    from voice.whisper_convert import convert

    scratch = folder.with_name(f"{folder.name}.converting")
    shutil.rmtree(scratch, ignore_errors=True)
    try:
        convert(source, scratch)
    except VoiceError as error:
        raise WardenError(str(error)) from error
    shutil.rmtree(folder, ignore_errors=True)
    scratch.rename(folder)
    shutil.rmtree(source)
