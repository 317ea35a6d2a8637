"""Role descriptions, which CoNLL keeps in comments such as `# role buy.01 A0 = buyer`, so that cells stay plain."""

import re

from unsrl_cli.core.proposition import Proposition
from unsrl_cli.formats.record import Record

_DESCRIPTION_COMMENT = re.compile(r"# role (\S+\.\w+) (\S+) = (.+)")


def format_description_comments(propositions: list[Proposition]) -> list[str]:
    comments = (
        f"# role {proposition.sense} {argument.role} = {' '.join(argument.description.split())}"
        for proposition in propositions
        for argument in proposition.arguments
        if argument.description
    )
    return list(dict.fromkeys(comments))


def read_descriptions(record: Record) -> None:
    """Move the descriptions from the record's comments to the arguments that have their sense and role."""
    matches = [match for comment in record.comments if (match := _DESCRIPTION_COMMENT.fullmatch(comment))]
    if not matches:
        return
    record.comments = [comment for comment in record.comments if not _DESCRIPTION_COMMENT.fullmatch(comment)]
    descriptions = {(match[1], match[2]): match[3] for match in matches}
    for proposition in record.propositions:
        for argument in proposition.arguments:
            argument.description = descriptions.get((proposition.sense, argument.role))
