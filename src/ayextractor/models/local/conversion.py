"""Turning a published checkpoint into CTranslate2's form, one tensor at a time."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

from ayextractor.core.errors import ModelUnavailable

HEAD_LAYERS = ("classifier.dense", "classifier.out_proj", "classifier", "qa_outputs")
ENCODERS = ("bert", "roberta", "xlm-roberta")


class _Checkpoint:
    def __init__(self, path: Path, family: str) -> None:
        self._path = path
        with safe_open(path, "np") as file:
            self._names = {name.removeprefix(f"{family}."): name for name in list(file.keys())}

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        # Opened anew for each tensor, so that gigabytes never stay mapped.
        with safe_open(self._path, "np") as file:
            return np.asarray(file.get_tensor(self._names[name]), np.float32)

    def linear(self, spec: Any, *layers: str) -> None:
        """Several layers are stacked into one, and each row is scaled to int8."""
        weight = np.concatenate([self[f"{layer}.weight"] for layer in layers])
        spec.weight_scale = 127 / np.abs(weight).max(axis=1).clip(min=1e-12)
        weight *= spec.weight_scale[:, None]
        spec.weight = np.rint(weight, out=weight).astype(np.int8)
        if f"{layers[0]}.bias" in self:
            spec.bias = np.concatenate([self[f"{layer}.bias"] for layer in layers])

    def norm(self, spec: Any, layer: str) -> None:
        spec.gamma = self[f"{layer}.weight"]
        if f"{layer}.bias" in self:
            spec.beta = self[f"{layer}.bias"]


def convert(source: Path, target: Path) -> None:
    """The small layers on top of an encoder go to `head.npz`, in the order of their use."""
    config = json.loads((source / "config.json").read_text("utf-8"))
    family = config.get("model_type")
    if family not in ("t5", *ENCODERS):
        raise ModelUnavailable(
            f"a model of the type {family!r} cannot be run locally",
            fix="choose one that is built on BERT or RoBERTa",
        )
    weights = _Checkpoint(source / "model.safetensors", family.removeprefix("xlm-"))
    tokenizer = Tokenizer.from_file(source / "tokenizer.json").compile()
    tokens = [tokenizer.id_to_token(id) or f"<unused_{id}>" for id in range(config["vocab_size"])]
    if family == "t5":
        spec = _t5(config, weights)
        spec.register_source_vocabulary(tokens)
        spec.register_target_vocabulary(tokens)
    else:
        spec = _encoder(config, weights)
        spec.register_vocabulary(tokens)
        _save_head(config, weights, target)
    spec.validate()
    spec.save(str(target))


def _encoder(config: dict[str, Any], weights: _Checkpoint) -> Any:
    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=specs.EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    weights.linear(encoder.embeddings[0], "embeddings.word_embeddings")
    weights.linear(encoder.embeddings[1], "embeddings.token_type_embeddings")
    # RoBERTa counts positions from after the id of its padding.
    first = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    encoder.position_encodings.encodings = weights["embeddings.position_embeddings.weight"][first:]
    weights.norm(encoder.layernorm_embedding, "embeddings.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        name, attention = f"encoder.layer.{number}", layer.self_attention
        parts = (f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
        weights.linear(attention.linear[0], *parts)
        weights.linear(attention.linear[1], f"{name}.attention.output.dense")
        weights.norm(attention.layer_norm, f"{name}.attention.output.LayerNorm")
        weights.linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
        weights.linear(layer.ffn.linear_1, f"{name}.output.dense")
        weights.norm(layer.ffn.layer_norm, f"{name}.output.LayerNorm")
    spec = specs.TransformerEncoderModelSpec(encoder)
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    return spec


def _save_head(config: dict[str, Any], weights: _Checkpoint, target: Path) -> None:
    layers = [layer for layer in HEAD_LAYERS if f"{layer}.weight" in weights]
    if "BertForSequenceClassification" in config.get("architectures", ()):
        layers.insert(0, "pooler.dense")
    np.savez(
        target / "head.npz",
        *(weights[f"{at}.{part}"] for at in layers for part in ("weight", "bias")),
    )


def _t5(config: dict[str, Any], weights: _Checkpoint) -> Any:
    """The layout of T5 1.1, which FLAN-T5 has."""
    spec = specs.TransformerSpec.from_config(
        (config["num_layers"], config["num_decoder_layers"]),
        config["num_heads"],
        pre_norm=True,
        activation=specs.Activation.GELUTanh,
        ffn_glu=True,
        relative_attention_bias=True,
        rms_norm=True,
    )
    weights.linear(spec.encoder.embeddings[0], "shared")
    weights.linear(spec.decoder.embeddings, "shared")
    weights.linear(spec.decoder.projection, "lm_head")
    distance = np.int32(config["relative_attention_max_distance"])
    for side in ("encoder", "decoder"):
        stack = getattr(spec, side)
        stack.scale_embeddings = False
        weights.norm(stack.layer_norm, f"{side}.final_layer_norm")
        bias = weights[f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
        for number, layer in enumerate(stack.layer):
            layer.self_attention.relative_attention_bias = bias
            layer.self_attention.relative_attention_max_distance = distance
            _t5_block(layer, weights, f"{side}.block.{number}.layer", side == "decoder")
    spec.config.bos_token = spec.config.decoder_start_token = "<pad>"
    return spec


def _t5_block(layer: Any, weights: _Checkpoint, name: str, is_decoder: bool) -> None:
    attentions = [(layer.self_attention, "SelfAttention", ["qkv", "o"])]
    if is_decoder:
        attentions.append((layer.attention, "EncDecAttention", ["q", "kv", "o"]))
    for place, (attention, kind, groups) in enumerate(attentions):
        attention.queries_scale = 1.0
        weights.norm(attention.layer_norm, f"{name}.{place}.layer_norm")
        for linear, parts in zip(attention.linear, groups, strict=True):
            weights.linear(linear, *(f"{name}.{place}.{kind}.{part}" for part in parts))
    last = f"{name}.{len(attentions)}"
    weights.norm(layer.ffn.layer_norm, f"{last}.layer_norm")
    weights.linear(layer.ffn.linear_0, f"{last}.DenseReluDense.wi_0")
    weights.linear(layer.ffn.linear_0_noact, f"{last}.DenseReluDense.wi_1")
    weights.linear(layer.ffn.linear_1, f"{last}.DenseReluDense.wo")
