"""Reader of PropBank's frame files (github.com/propbank/propbank-frames, release 3.4)."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, fromstring

from msgspec import Struct

from unsrl_cli.errors import UnsrlError

_ROLESET_START = re.compile(rb"(?=<roleset\s)")
_ROLESET_ID = re.compile(rb'id="([\w.-]{1,80})"')
_EXAMPLE = re.compile(rb"<example\b(?:(?!<example\b).)*?</example>", re.DOTALL)
_VALID_ID = re.compile(r"\S+")
_LABEL = re.compile(r"ARG(\d|M-[A-Z]{3})")  # Excludes the R- and C- arguments.
_OFFSET = re.compile(r"\d{1,5}")
_RENAMED_LABELS = {"AM-PNC": "AM-PRP"}


class Role(Struct, frozen=True, array_like=True):
    description: str
    function_tag: str  # PropBank's: PAG, PPT, GOL and so on.
    thematic_role: str  # VerbNet's, or empty.


class Roleset(Struct, frozen=True, array_like=True):
    """One sense of a predicate."""

    id: str
    name: str
    aliases: list[tuple[str, str]]  # (part of speech, lemma). `_` joins a lemma's words; `l` is a light verb and noun.
    roles: dict[str, Role]  # By label: A0, A1 and so on.
    is_in_first_release: bool  # It occurs in PropBank 1.0's corpus.
    link_count: int  # The VerbNet classes and FrameNet frames that it maps to.

    def get_descriptions(self) -> dict[str, str]:
        """Return the description of each role that has one, also under its R- and C- labels."""
        roles = [(label, role.description) for label, role in self.roles.items() if role.description]
        return {prefix + label: description for label, description in roles for prefix in ("", "R-", "C-")}


class Span(NamedTuple):
    label: str
    start: int
    end: int  # Exclusive.


class Example(NamedTuple):
    name: str
    tokens: list[str]  # Lower-cased.
    predicate_indices: list[int]  # With any particles, and in some examples auxiliaries.
    spans: list[Span]  # Sorted by `start`.


def read_frame_files(directory: Path) -> tuple[list[tuple[Roleset, list[Example]]], list[str]]:
    """Return the rolesets in `directory` or its `frames/`, and the name of each part skipped as malformed.

    ElementTree loads neither DTDs nor external entities: a reference to such an entity is a parse error.
    """
    paths = sorted((directory / "frames").glob("*.xml")) or sorted(directory.glob("*.xml"))
    skipped_parts: list[str] = []
    rolesets = [
        (_build_roleset(element), [example for child in element.iter("example") if (example := _build_example(child))])
        for path in paths
        for element in _parse_rolesets(path, skipped_parts)
        if _VALID_ID.fullmatch(element.get("id", ""))
    ]
    if not rolesets:
        raise UnsrlError(
            f"--lexicon {directory}: no XML file with a roleset is in this directory or its frames/. "
            "Give a clone of https://github.com/propbank/propbank-frames."
        )
    return rolesets, skipped_parts


def _parse_rolesets(path: Path, skipped_parts: list[str]) -> Iterator[Element]:
    """Yield the file's roleset elements. In a malformed file, parse each one alone and append to `skipped_parts`."""
    content = path.read_bytes()
    if (root := _parse_xml(content)) is not None:
        yield from root.iter("roleset")
        return
    fragments = _ROLESET_START.split(content)[1:]
    if not fragments:
        skipped_parts.append(path.name)
    for fragment in fragments:
        fragment = b"".join(fragment.partition(b"</roleset>")[:2])
        repaired = _EXAMPLE.sub(lambda match: b"" if _parse_xml(match[0]) is None else match[0], fragment)
        id_match = _ROLESET_ID.search(fragment)
        name = f"{id_match[1].decode() if id_match else 'a roleset'} in {path.name}"
        if (element := _parse_xml(repaired)) is None:
            skipped_parts.append(name)
            continue
        if repaired != fragment:
            skipped_parts.append(f"an example of {name}")
        yield element


def _parse_xml(content: bytes) -> Element | None:
    try:
        return fromstring(content)
    except ParseError, LookupError, ValueError:  # The last two mean an unknown or unsupported encoding.
        return None


def _build_roleset(element: Element) -> Roleset:
    return Roleset(
        id=element.attrib["id"],
        name=element.get("name", ""),
        aliases=[(a.get("pos", ""), "_".join(a.text.lower().split())) for a in element.iter("alias") if a.text],
        roles={
            f"A{role.get('n')}": Role(
                " ".join(role.get("descr", "").split()),
                role.get("f", "").strip().upper(),
                role.findtext("rolelinks/rolelink[@resource='VerbNet']", "").strip().lower(),
            )
            for role in element.iter("role")
            if role.get("n", "").isdecimal()
        },
        is_in_first_release=element.find("usagenotes/usage[@version='1.0'][@inuse='+']") is not None,
        link_count=len({link.get("class") for link in element.iter("lexlink")}),
    )


def _build_example(element: Element) -> Example | None:
    """Return None if the predicate is not in the text. Arguments that are not in the text are omitted."""
    tokens, relation = element.findtext("text", "").lower().split(), element.find("propbank/rel")
    if relation is None:
        return None
    matches = [_find_tokens(tokens, word, relation.get("relloc", "")) for word in (relation.text or "").split()]
    spans = []
    for argument in element.iterfind("propbank/arg"):
        match = _find_tokens(tokens, argument.text or "", argument.get("start", ""))
        if match and _LABEL.fullmatch(label := argument.get("type", "")):
            label = label.replace("ARG", "A")
            spans.append(Span(_RENAMED_LABELS.get(label, label), *match))
    spans.sort(key=lambda span: span.start)
    predicate_indices = [match[0] for match in matches if match]
    return Example(element.get("name", ""), tokens, predicate_indices, spans) if predicate_indices else None


def _find_tokens(tokens: list[str], text: str, offset: str) -> tuple[int, int] | None:
    """Return the range of the occurrence of `text` that is nearest to `offset`, which may be `?` or inexact."""
    words = text.lower().split()
    expected_start = int(match[0]) if (match := _OFFSET.match(offset)) else 0
    starts = [i for i, token in enumerate(tokens) if [token] == words[:1] and tokens[i : i + len(words)] == words]
    if not starts:
        return None
    start = min(starts, key=lambda index: abs(index - expected_start))
    return start, start + len(words)
