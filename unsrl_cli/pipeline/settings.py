"""Applying `--set NAME=VALUE` overrides to the settings of methods."""

from dataclasses import fields
from math import isfinite
from typing import Any, get_args, get_type_hints

lazy import msgspec

from unsrl_cli.errors import UnsrlError
from unsrl_cli.pipeline.registry import StageKind, get_stage_class

type SettingOverrides = dict[str, str]  # A key is `name` or `kind.name`.

_MAX_VALUE = 10**9
_AUTO = "auto"  # The spelling of None.


def describe_settings(methods: dict[StageKind, str]) -> str:
    settings = [setting for kind, name in methods.items() for setting in fields(get_stage_class(kind, name).Settings)]
    defaults = ", ".join(f"{s.name}={_AUTO if s.default is None else s.default}" for s in settings) or "none"
    return f"The settings here, with their defaults, are: {defaults}."


def build_settings(methods: dict[StageKind, str], overrides: SettingOverrides) -> dict[StageKind, Any]:
    """Return each method's settings. Raise UnsrlError for an override that none of `methods` has."""
    settings, unused_keys = {}, dict(overrides)
    for kind, name in methods.items():
        settings_class, values = get_stage_class(kind, name).Settings, {}
        for setting in fields(settings_class):
            for key in (setting.name, f"{kind}.{setting.name}"):
                if key in overrides:
                    expected_type = get_type_hints(settings_class)[setting.name]
                    values[setting.name] = _parse_value(key, overrides[key], expected_type)
                    unused_keys.pop(key, None)
        settings[kind] = settings_class(**values)
    for key in unused_keys:
        raise UnsrlError(f"--set {key}: no such setting. {describe_settings(methods)}")
    return settings


def is_valid_setting_value(value: object) -> bool:
    return not isinstance(value, int | float) or (isfinite(value) and 0 <= value < _MAX_VALUE)


def _parse_value(key: str, text: str, expected_type: Any) -> Any:
    if text == _AUTO and type(None) in get_args(expected_type):
        return None
    try:
        # float() also accepts spellings that JSON does not, such as ".5".
        value = float(text) if expected_type is float else msgspec.convert(text.lower(), expected_type, strict=False)
        if is_valid_setting_value(value):
            return value
    except ValueError:
        pass
    choices = ("true", "false") if expected_type is bool else [c for c in get_args(expected_type) if isinstance(c, str)]
    number = f"give {'a number' if expected_type is float else 'an integer'} from 0 to {_MAX_VALUE - 1:,}"
    raise UnsrlError(f"--set {key}={text}: {f'choose from {", ".join(choices)}' if choices else number}.")
