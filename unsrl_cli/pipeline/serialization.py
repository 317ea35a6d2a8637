"""Saved models: a directory of versioned JSON and safetensors, so that loading one runs no code."""

import hashlib
import os
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
lazy from safetensors.numpy import load as deserialize_arrays
lazy from safetensors.numpy import save as serialize_arrays

from unsrl_cli.errors import InvalidModelError, UnsrlError
from unsrl_cli.pipeline.model import STAGE_KINDS, Command, Model, ModelInputOptions, NamedStage, uses_stage
from unsrl_cli.pipeline.registry import METHODS, SUPERVISED_KINDS, StageKind, get_stage_class
from unsrl_cli.pipeline.settings import is_valid_setting_value
from unsrl_cli.runtime.atomic_write import create_temporary_path, replace_directory
from unsrl_cli.runtime.options import RuntimeOptions
from unsrl_cli.stages.stage import SavedState
lazy from unsrl_cli.stages.supervision.role_adapter import convert_format_1_arrays

FORMAT_VERSION = 2
MANIFEST_NAME = "model.json"
WEIGHTS_NAME = "weights.safetensors"


class _Header(Struct):
    format: Literal["unsrl-model"]
    version: Annotated[int, Meta(ge=1)]


class _StageEntry(Struct, forbid_unknown_fields=True):
    kind: StageKind
    method: str
    settings: Any  # Validated against the method's `Settings`.
    state: Any  # Validated against the method's `State`.


class Manifest(_Header, forbid_unknown_fields=True):
    command: Command
    seed: Annotated[int, Meta(ge=0)]
    reading: ModelInputOptions
    weights_sha256: str
    stages: list[_StageEntry]


def validate_save_target(model_directory: Path) -> None:
    """Raise UnsrlError if saving to `model_directory` would fail, or would destroy anything but a model."""
    if model_directory.exists() and not (model_directory.is_dir() and _is_replaceable(model_directory)):
        raise UnsrlError(
            f"{model_directory}: exists and holds more than an unsrl model. Give --save a new or empty directory."
        )
    with create_temporary_path(Path(os.path.realpath(model_directory))):
        pass


def _is_replaceable(model_directory: Path) -> bool:
    names = {path.name for path in model_directory.iterdir()}
    try:
        return not names or (names <= {MANIFEST_NAME, WEIGHTS_NAME} and bool(_decode(model_directory, _Header)))
    except UnsrlError:
        return False


def save_model(model: Model, model_directory: Path) -> None:
    entries, arrays = [], dict[str, Any]()
    for kind, (method, stage) in model.stages.items():
        state = stage.get_state()
        entries.append(_StageEntry(kind, method, stage.settings, state.values))
        arrays |= {f"{kind}/{key}": array.copy(order="C") for key, array in state.arrays.items()}
    weights = serialize_arrays(arrays)
    digest = hashlib.sha256(weights).hexdigest()
    manifest = Manifest("unsrl-model", FORMAT_VERSION, model.command, model.seed, model.input_options, digest, entries)
    validate_save_target(model_directory)
    replace_directory(model_directory, {WEIGHTS_NAME: weights, MANIFEST_NAME: msgspec.json.encode(manifest)})


def read_manifest(model_directory: Path) -> Manifest:
    if (version := _decode(model_directory, _Header).version) > FORMAT_VERSION:
        raise UnsrlError(
            f"{model_directory}: has format {version}, and this release reads up to {FORMAT_VERSION}. Upgrade unsrl."
        )
    return _decode(model_directory, Manifest)


def load_stages(
    model_directory: Path, manifest: Manifest, command: Command, runtime: RuntimeOptions
) -> dict[StageKind, NamedStage]:
    if manifest.command not in (command, "label"):
        raise UnsrlError(
            f"{model_directory}: was saved by `{manifest.command}`. Give one saved by `unsrl {command} --save`."
        )
    try:
        kinds = tuple(entry.kind for entry in manifest.stages if entry.kind not in SUPERVISED_KINDS)
        if kinds != STAGE_KINDS[manifest.command] and (manifest.command, kinds) != ("cluster", ("clusterer",)):
            raise InvalidModelError(f"its stages are {list(kinds)}, expected {list(STAGE_KINDS[manifest.command])}")
        arrays = _read_arrays(model_directory, manifest)
        entries = [*manifest.stages, *_extract_format_1_adapter(manifest, arrays)]
        all_kinds = [entry.kind for entry in entries]
        if all_kinds != [kind for kind in METHODS if kind in all_kinds and uses_stage(manifest.command, kind)]:
            raise InvalidModelError(f"its stages {all_kinds} are repeated or out of order")
        return {e.kind: _load_stage(e, arrays, runtime) for e in entries if uses_stage(command, e.kind)}
    except InvalidModelError as error:
        raise _build_corruption_error(model_directory, error) from None


def _extract_format_1_adapter(manifest: Manifest, arrays: dict[str, Any]) -> list[_StageEntry]:
    """Move the role adapter out of the last stage, where format 1 kept it as `tutor`. Add its arrays to `arrays`."""
    state = manifest.stages[-1].state
    if not isinstance(state, dict) or "tutor" not in state:
        return []
    clusterer_arrays = {key.removeprefix("clusterer/"): array for key, array in arrays.items()}
    converted_arrays = convert_format_1_arrays(SavedState(arrays=clusterer_arrays))
    arrays |= {f"role-adapter/{key}": array for key, array in converted_arrays.items()}
    return [_StageEntry("role-adapter", "default", {}, state.pop("tutor"))]


def _read_arrays(model_directory: Path, manifest: Manifest) -> dict[str, Any]:
    try:
        weights = (model_directory / WEIGHTS_NAME).read_bytes()
    except OSError as error:
        raise InvalidModelError(f"{WEIGHTS_NAME}: {error.strerror}") from None
    if hashlib.sha256(weights).hexdigest() != manifest.weights_sha256:
        raise InvalidModelError(f"{WEIGHTS_NAME} has changed")
    return deserialize_arrays(weights)


def _load_stage(entry: _StageEntry, arrays: dict[str, Any], runtime: RuntimeOptions) -> NamedStage:
    if entry.method not in METHODS[entry.kind]:
        raise InvalidModelError(f"unknown {entry.kind} {entry.method!r}")
    stage_class, prefix = get_stage_class(entry.kind, entry.method), f"{entry.kind}/"
    try:
        settings: Any = msgspec.convert(entry.settings, stage_class.Settings)
        values = msgspec.convert(entry.state, stage_class.State)
    except (msgspec.ValidationError, UnsrlError) as error:
        raise InvalidModelError(f"{entry.kind}: {error}") from None
    for name, value in entry.settings.items():
        if not hasattr(settings, name) or not is_valid_setting_value(value):
            raise InvalidModelError(f"{entry.kind}: invalid setting {name}={value}")
    stage_arrays = {key.removeprefix(prefix): array for key, array in arrays.items() if key.startswith(prefix)}
    return NamedStage(entry.method, stage_class.load(SavedState(values, stage_arrays), settings, runtime))


def _decode[T](model_directory: Path, expected_type: type[T]) -> T:
    try:
        return msgspec.json.decode((model_directory / MANIFEST_NAME).read_bytes(), type=expected_type)
    except OSError as error:
        raise UnsrlError(
            f"{model_directory}: holds no model ({MANIFEST_NAME}: {error.strerror}). Create one with --save."
        ) from None
    except msgspec.ValidationError as error:
        raise _build_corruption_error(model_directory, f"{MANIFEST_NAME}: {error}") from None
    except ValueError, RecursionError:
        raise _build_corruption_error(model_directory, f"{MANIFEST_NAME} is not JSON") from None


def _build_corruption_error(model_directory: Path, cause: object) -> UnsrlError:
    return UnsrlError(f"{model_directory}: the model is damaged ({cause!s:.200}). Copy it again, or save a new one.")
