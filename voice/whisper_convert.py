"""Turns a published Whisper checkpoint into an int8 CTranslate2 model, with NumPy alone."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors import SafetensorError
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from voice.errors import VoiceError


def convert(source: Path, target: Path) -> None:
    try:
        config = json.loads((source / "config.json").read_bytes())
        generation = json.loads((source / "generation_config.json").read_bytes())
        spec = _Checkpoint(source / "model.safetensors").spec(config)
        spec.register_vocabulary(_vocabulary(source / "tokenizer.json", config["vocab_size"]))
        spec.config.suppress_ids = generation.get("suppress_tokens", [])
        spec.config.suppress_ids_begin = generation.get("begin_suppress_tokens", [])
        spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
        spec.config.alignment_heads = generation.get("alignment_heads", [])
        spec.validate()
    except (FileNotFoundError, KeyError, TypeError, ValueError, SafetensorError) as error:
        raise VoiceError(f"{source} isn't a Whisper checkpoint ({error}). Choose another model.") from error
    spec.optimize(quantization="int8")
    target.mkdir(parents=True)
    spec.save(str(target))
    for name in ("tokenizer.json", "preprocessor_config.json"):
        shutil.copyfile(source / name, target / name)


def _vocabulary(tokenizer: Path, size: int) -> list[str]:
    ids = Tokenizer.from_file(str(tokenizer)).get_vocab()
    tokens = sorted(ids, key=ids.__getitem__)[:size]
    # Older tokenizers leave out the timestamps, which fill the rest in steps of 20 ms.
    return tokens + [f"<|{step / 50:.2f}|>" for step in range(size - len(tokens))]


class _Checkpoint:
    def __init__(self, file: Path) -> None:
        self._tensors = {name.removeprefix("model."): value for name, value in load_file(file).items()}

    def spec(self, config: dict[str, Any]) -> Any:
        spec = WhisperSpec(
            config["encoder_layers"],
            config["encoder_attention_heads"],
            config["decoder_layers"],
            config["decoder_attention_heads"],
        )
        self._fill(spec.encoder.conv1, "encoder.conv1")
        self._fill(spec.encoder.conv2, "encoder.conv2")
        # The output layer shares the embedding's weights.
        spec.decoder.embeddings.weight = self._get("decoder.embed_tokens.weight")
        spec.decoder.projection.weight = self._get("decoder.embed_tokens.weight")
        for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
            stack.position_encodings.encodings = self._get(f"{side}.embed_positions.weight")
            self._norm(stack.layer_norm, f"{side}.layer_norm")
            for index, layer in enumerate(stack.layer):
                at = f"{side}.layers.{index}"
                self._attention(layer.self_attention, f"{at}.self_attn", ("qkv", "o"))
                if side == "decoder":
                    self._attention(layer.attention, f"{at}.encoder_attn", ("q", "kv", "o"))
                self._fill(layer.ffn.linear_0, f"{at}.fc1")
                self._fill(layer.ffn.linear_1, f"{at}.fc2")
                self._norm(layer.ffn.layer_norm, f"{at}.final_layer_norm")
        return spec

    def _get(self, name: str) -> Any:
        return self._tensors[name].astype(np.float32, copy=False)

    def _fill(self, layer: Any, *names: str) -> None:
        """Stack the named layers into one. Whisper's key projections have no bias, which is a bias of zero."""
        weights = [self._get(f"{name}.weight") for name in names]
        biases = [
            self._get(f"{name}.bias") if f"{name}.bias" in self._tensors else np.zeros(len(weight), np.float32)
            for name, weight in zip(names, weights, strict=True)
        ]
        layer.weight, layer.bias = np.concatenate(weights), np.concatenate(biases)

    def _norm(self, norm: Any, name: str) -> None:
        norm.gamma, norm.beta = self._get(f"{name}.weight"), self._get(f"{name}.bias")

    def _attention(self, attention: Any, name: str, groups: tuple[str, ...]) -> None:
        parts = {"q": "q_proj", "k": "k_proj", "v": "v_proj", "o": "out_proj"}
        for linear, group in zip(attention.linear, groups, strict=True):
            self._fill(linear, *(f"{name}.{parts[letter]}" for letter in group))
        self._norm(attention.layer_norm, f"{name}_layer_norm")
