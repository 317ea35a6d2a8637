import pytest

from unsrl_cli.core.roles import normalize_role


@pytest.mark.parametrize(
    ("role", "expected"),
    [("ARG0", "A0"), ("R-ARGM-TMP", "R-AM-TMP"), ("C-ARG1", "C-A1"), ("ARGA", "AA")]
    + [(role, role) for role in ("ARG", "TARGET", "ARGUMENT", "CARGO", "A0")],
)
def test_only_propbank_long_spellings_are_shortened(role, expected):
    assert normalize_role(role) == expected
