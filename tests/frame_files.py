"""A tiny lexicon in the format of PropBank's frame files. Its examples were written for these tests."""

import re

_SPAN = re.compile(r"\[(\S+) ([^\]]+)\]")


def format_example(annotated_text):
    """Return the XML of an example written like `[ARG0 She] [rel left] .`."""
    elements = []
    for match in _SPAN.finditer(annotated_text):
        label, text, start = match[1], match[2], len(_SPAN.sub(r"\2", annotated_text[: match.start()]).split())
        end = start + len(text.split()) - 1
        relation = f'<rel relloc="{start}">{text}</rel>'
        elements.append(relation if label == "rel" else f'<arg type="{label}" start="{start}" end="{end}">{text}</arg>')
    text = _SPAN.sub(r"\2", annotated_text)
    return f'<example name=""><text>{text}</text><propbank>{"".join(elements)}</propbank></example>'


def format_roleset(roleset_id, aliases, roles, *examples):
    """`aliases` is like "v:buy n:purchase", and `roles` maps each number to its description."""
    alias_elements = (f'<alias pos="{alias[0]}">{alias[2:]}</alias>' for alias in aliases.split())
    role_elements = (f'<role n="{number}" f="" descr="{description}"/>' for number, description in roles.items())
    return (
        f'<roleset id="{roleset_id}" name=""><aliases>{"".join(alias_elements)}</aliases>'
        f"<roles>{''.join(role_elements)}</roles>{''.join(map(format_example, examples))}</roleset>"
    )


def format_frame_file(*rolesets):
    return f"<frameset><predicate>{''.join(rolesets)}</predicate></frameset>"


ROLESETS = [
    format_roleset(
        "buy.01",
        "v:buy n:purchase",
        {0: "buyer", 1: "thing bought", 2: "seller", 3: "price paid"},
        "[ARG0 We] [rel bought] [ARG1 a boat] [ARG3 for ten dollars] .",
        "[ARG0 They] [rel buy] [ARG1 bread] [ARG3 for two dollars] [ARGM-TMP on Monday] .",
        "[ARG0 He] [rel bought] [ARG1 eggs] [ARG2 from a farmer] .",
        "[ARG0 the club 's] [rel purchase] [ARG1 of a field]",
        "[ARG0 her] [rel purchase] [ARG1 of shares]",
    ),
    format_roleset("die.01", "v:die", {1: "the deceased"}, "[ARG1 The king] [rel died] .", "[ARG1 He] [rel died] ."),
    format_roleset("give.01", "v:give", {0: "giver", 1: "gift"}, "[ARG0 She] [rel gave] [ARG1 money] ."),
    format_roleset("give_up.07", "v:give_up", {0: "quitter", 1: "habit"}, "[ARG0 He] [rel gave up] [ARG1 chess] ."),
    format_roleset("look.01", "v:look", {0: "looker", 1: "sight"}, "[ARG0 I] [rel looked] [ARG1 at it] ."),
    format_roleset(
        "look.02",
        "v:look",
        {0: "thing seeming", 1: "appearance"},
        "[ARG0 It] [rel looks] [ARG1 ready] .",
        "[ARG0 The meal] [rel looked] [ARG1 ready] .",
    ),
    format_roleset("want.01", "v:want", {0: "wanter", 1: "wish"}, "[ARG0 I] [rel want] [ARG1 him to stay] ."),
    format_roleset(
        "walk.01",
        "v:walk n:walk",
        {0: "walker"},
        "[ARG0 He] [ARGM-LVB took] a [rel walk] .",
        "[ARG0 We] [ARGM-LVB had] a [ARGM-ADJ short] [rel walk] .",
    ),
    format_roleset(
        "ready.02", "j:ready", {1: "thing ready"}, "[ARG1 Lunch] is [rel ready] .", "[ARG1 I] am [rel ready]"
    ),
]


def write_lexicon(directory):
    (directory / "frames").mkdir(parents=True)
    (directory / "frames" / "all.xml").write_text(format_frame_file(*ROLESETS))
    return directory
