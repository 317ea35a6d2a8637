"""Finding noun and adjective predicates and their arguments."""

from msgspec.structs import replace

from unsrl_cli.core.sentence import ROOT
from unsrl_cli.lexicon.instances import Instance, PartOfSpeech, Phrase, PhraseType
from unsrl_cli.lexicon.lexicon import Lexicon
from unsrl_cli.stages.batch import Frame
from unsrl_cli.stages.supervision.frame_instances import build_instance
from unsrl_cli.syntax.clause import Clause
from unsrl_cli.syntax.functions import NOMINAL_TAGS, Function, Link, LinkType, Slot
from unsrl_cli.syntax.tree import Tree

_PART_OF_SPEECH_BY_UPOS = {"NOUN": PartOfSpeech.NOUN, "ADJ": PartOfSpeech.ADJECTIVE}
_NOUN_DEPENDENT_FUNCTIONS = frozenset((Function.MODIFIER, Function.POSSESSOR, Function.RELATIVE_CLAUSE))

# Grammar's odds for the modifiers of nouns, which the lexicon's examples mostly leave unannotated.
type LabelOdds = dict[str, float]
_ADJECTIVE_ODDS: LabelOdds = {"AM-ADJ": 5}
_RELATIVE_CLAUSE_ODDS: LabelOdds = {"AM-ADJ": 1000}
_PARTICIPLE_ODDS: LabelOdds = {"AM-PRD": 1000}


def get_part_of_speech(tree: Tree, index: int) -> PartOfSpeech:
    return _PART_OF_SPEECH_BY_UPOS.get(tree.upos_tags[index], PartOfSpeech.NOUN)


def find_nominal_predicates(tree: Tree, lexicon: Lexicon) -> list[Frame]:
    """Return a frame for each noun and each predicative adjective that is an alias of a roleset."""
    return [
        Frame(tree, index)
        for index, upos in enumerate(tree.upos_tags)
        if (upos == "NOUN" or (upos == "ADJ" and not _is_attributive(tree, index)))
        and lexicon.find_entries(_PART_OF_SPEECH_BY_UPOS[upos], tree.sentence.get_lemma(index))
    ]


def _is_attributive(tree: Tree, index: int) -> bool:
    return tree.functions[index] is Function.MODIFIER and tree.heads[index] > index


def link_nominal_arguments(frame: Frame, light_verb: Clause | None) -> None:
    """Replace the links of `frame.clause`, and identify them as the arguments unless the input gave some.

    `light_verb` is the clause of the verb that has this predicate as its AM-PRR.
    """
    tree, index, links = frame.tree, frame.predicate_index, frame.clause.links
    if get_part_of_speech(tree, index) is PartOfSpeech.NOUN:
        links.clear()
    elif _is_attributive(tree, index):
        links[tree.heads[index]] = Link(tree.heads[index], Slot.SUBJECT, LinkType.DIRECT)
    for child in tree.children[index]:
        token_index = tree.function_head_by_content.get(child, child)
        if token_index not in links and (slot := _find_modifier_slot(tree, child)):
            links[token_index] = Link(child, slot, LinkType.DIRECT)
    if light_verb:
        links |= light_verb.syntactic_links
        links[light_verb.predicate_index] = Link(light_verb.predicate_index, Slot.MODAL, LinkType.DIRECT)
    links.pop(index, None)
    frame.set_argument_indices(frame.argument_indices or links)


def _find_modifier_slot(tree: Tree, index: int) -> Slot | None:
    """Return None for a determiner, a numeral, an apposition, or a dependent that belongs to a copula's clause."""
    upos, function, is_marked = tree.upos_tags[index], tree.functions[index], bool(tree.find_markers(index))
    if function is Function.POSSESSOR or tree.sentence.tags[index] == "PRP$":
        return Slot.OBLIQUE
    if tree.get_form(index) == "no":
        return Slot.NEGATION
    if function not in _NOUN_DEPENDENT_FUNCTIONS and not _is_noun_dependent(tree, index):
        return None
    if function is Function.RELATIVE_CLAUSE or tree.sentence.is_verb(index):
        return Slot.COMPLEMENT if tree.is_finite(index) else Slot.CLAUSE
    if upos in ("ADJ", "ADV"):
        return Slot.ADVERB
    is_compound = upos in ("NOUN", "PROPN") and index < tree.heads[index]
    return Slot.OBLIQUE if upos in NOMINAL_TAGS and (is_marked or is_compound) else None


def _is_noun_dependent(tree: Tree, index: int) -> bool:
    """Return True for a phrase after a noun, in schemes that label it like a verb's adverbial or complement."""
    head = tree.heads[index]
    is_phrase = tree.functions[index] in (Function.ADVERBIAL, Function.COMPLEMENT)
    return is_phrase and ROOT < head < index and not tree.has_child(head, (Function.COPULA,))


def build_nominal_instance(frame: Frame, light_verb: Clause | None) -> tuple[Instance, list[LabelOdds]]:
    """Return the frame's instance, and for each argument the factors by which to multiply its label probabilities."""
    tree, predicate_index = frame.tree, frame.predicate_index
    instance = build_instance(frame, get_part_of_speech(tree, predicate_index))
    phrases: list[Phrase] = []
    odds: list[LabelOdds] = []
    for phrase, argument in zip(instance.phrases, frame.arguments if instance.phrases else (), strict=True):
        index, phrase_type, label_odds = argument.content_index, None, dict[str, float]()
        if light_verb and index == light_verb.predicate_index:
            phrase_type = PhraseType.LIGHT_VERB
        elif instance.part_of_speech is PartOfSpeech.NOUN and tree.heads[index] == predicate_index:
            phrase_type, label_odds = _classify_noun_dependent(tree, index, phrase)
        phrases.append(
            replace(phrase, type=phrase_type, marker="", head=tree.get_form(index)) if phrase_type else phrase
        )
        odds.append(label_odds)
    return replace(instance, phrases=phrases), odds


def _classify_noun_dependent(tree: Tree, index: int, phrase: Phrase) -> tuple[PhraseType | None, LabelOdds]:
    """Return the type if it differs from that of a verb's dependent, and the label odds."""
    is_participle = tree.sentence.is_verb(index) and not phrase.marker and not tree.is_finite(index)
    if phrase.follows_predicate:
        is_relative = tree.functions[index] is Function.RELATIVE_CLAUSE and not phrase.marker
        return None, _PARTICIPLE_ODDS if is_participle else _RELATIVE_CLAUSE_ODDS if is_relative else {}
    has_genitive_tag = any(tree.sentence.tags[i] in ("PRP$", "POS") for i in (index, *tree.children[index]))
    if tree.functions[index] is Function.POSSESSOR or has_genitive_tag:
        return PhraseType.POSSESSOR, {}
    if is_participle or phrase.type is PhraseType.ADVERB:
        return PhraseType.ADJECTIVE, _PARTICIPLE_ODDS if is_participle else _ADJECTIVE_ODDS
    return PhraseType.COMPOUND if phrase.key == "oblique " else None, {}
