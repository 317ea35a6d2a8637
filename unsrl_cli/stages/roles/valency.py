"""What a frame's syntax and its verb's statistics imply about the verb's argument structure."""

from math import exp

from unsrl_cli.stages.roles.features import RoleFeatures
from unsrl_cli.stages.roles.verb_statistics import VerbStatistics, is_transitive
from unsrl_cli.syntax.functions import AUXILIARIES, Function, Slot
from unsrl_cli.syntax.predicates import is_be

RATE_THRESHOLD = 0.25  # A verb that has a property at this rate is taken to have it lexically.


class FrameValency:
    """The weights are round figures with a linguistic reason, not fitted to role labels."""

    def __init__(self, frame: list[RoleFeatures], statistics: VerbStatistics) -> None:
        self.frame, self.statistics = frame, statistics
        self.clause = clause = frame[0].argument.clause
        self.tree = tree = clause.tree
        self.lemma = tree.sentence.get_lemma(clause.predicate_index)
        self.has_particle = tree.has_child(clause.predicate_index, (Function.PARTICLE,))
        self.verb = statistics.find_verb_key(clause) if self.has_particle else self.lemma
        self.is_english = tree.language.is_english
        self.features_by_slot = {features.slot: features for features in frame}
        self.is_transitive = is_transitive(frame)
        self.transitivity = "transitive" if self.is_transitive else "intransitive"
        self.motion_rate = 0 if self.is_transitive else statistics.get_motion_rate(self.verb)
        is_supporting_verb = clause.head_index != clause.predicate_index
        self.is_copula = is_be(tree, clause.predicate_index) or (is_supporting_verb and not self.is_english)
        self.is_raising = Slot.OPEN_COMPLEMENT in self.features_by_slot and self._is_raising()
        if self.is_copula or self.is_raising:
            self.unaccusative_probability = 1.0
        elif self.is_transitive or is_supporting_verb:
            self.unaccusative_probability = 0.02
        else:
            self.unaccusative_probability = self._estimate_unaccusative_probability()
        # PropBank numbers a verb's arguments consecutively, so the next complement's number depends on the subject's.
        self.next_core_role = "A2" if self.is_transitive or self.unaccusative_probability > 0.5 else "A1"

    def is_in_class(self, verb_class: str) -> bool:
        return self.lemma in self.tree.word_lists[verb_class]

    def has_slot(self, *slots: Slot) -> bool:
        return not self.features_by_slot.keys().isdisjoint(slots)

    def estimate_rate(self, event: str, condition: str, prior_mean: float = 0, pseudocount: float = 2) -> float:
        return self.statistics.estimate_rate(self.verb, event, condition, prior_mean, pseudocount)

    def estimate_marker_rate(self, features: RoleFeatures) -> float:
        """Return how often the verb takes this argument's marker, or 0 outside a complement's position."""
        if not features.is_in_complement_position:
            return 0
        return self.estimate_rate(self._get_marker_event(features), self.transitivity, pseudocount=4)

    def estimate_selection_odds(self, features: RoleFeatures) -> float:
        """Return the odds that the verb selects this argument's marker.

        An adjunct occurs with every verb at about the base rate, so the excess over that rate is due to complements.
        """
        if not features.is_in_complement_position:
            return 0
        event = self._get_marker_event(features)
        base_rate = self.statistics.estimate_base_rate(event, self.transitivity)
        return max(0, self.estimate_rate(event, self.transitivity, base_rate, 10) / base_rate - 1)

    def estimate_locative_odds(self) -> float:
        """Return the odds that the verb needs a location, as "put" does."""
        rate = min(0.99, self.estimate_rate(f"{self.transitivity} place", self.transitivity, pseudocount=6))
        return rate / (1 - rate)

    def _get_marker_event(self, features: RoleFeatures) -> str:
        return f"{self.transitivity} {features.slot} {features.argument.marker}"

    def _is_raising(self) -> bool:
        """Return True if the subject and the open complement form one proposition: "it seems to work"."""
        subject = next((features for features in self.frame if features.argument.slot is Slot.SUBJECT), None)
        if subject is None:
            return False
        is_inanimate = subject.categories["person"] < 0.5
        if self.clause.is_passive:  # "It is expected to work", "it is said to work".
            return self.is_in_class("small-clause-verbs") or (is_inanimate and self.is_in_class("reporting-verbs"))
        is_listed = self.is_in_class("raising-verbs") or (is_inanimate and self.is_in_class("aspectual-verbs"))
        return is_listed and not self.is_transitive

    def _estimate_unaccusative_probability(self) -> float:
        """Return the probability that an intransitive subject is a patient, as in "the glass broke"."""
        subject, complement = (self.features_by_slot.get(slot) for slot in (Slot.SUBJECT, Slot.OPEN_COMPLEMENT))
        if complement and (self.is_in_class("small-clause-verbs") or not _is_state(complement)):
            return 0.1  # The subject of a control verb is its agent.
        if self.is_in_class("raising-verbs"):
            return 0.9
        animacy_rate = self.estimate_rate("animate subject", "intransitive subject", 0.55, 1)
        animacy = subject.categories["person"] if subject else 1
        logit = 6 * (0.5 - animacy_rate) + 3 * self.motion_rate
        if self.is_english:
            logit += self._compute_english_logit(animacy, animacy_rate)
        else:
            logit += self._compute_universal_logit(subject, animacy)
        return 1 / (1 + exp(-logit))

    def _compute_english_logit(self, animacy: float, animacy_rate: float) -> float:
        # A verb with personal objects rarely alternates; one with varied locations denotes a posture or a position.
        logit = self.has_particle - animacy - 2 * self.estimate_rate("animate object", "object", 0.2)
        logit += 8 * self.statistics.get_location_diversity(self.verb)
        if not self.has_particle and self.estimate_rate("transitive", "use") > 0.8:
            logit -= 3  # The object is elided or misparsed.
        # A resulting state ("it got cold") implies a patient, except with an experiencer verb ("she felt cold").
        is_experiencer_verb = animacy_rate > 2 / 3 and self.motion_rate < RATE_THRESHOLD
        return logit + 2 * (self.has_slot(Slot.OPEN_COMPLEMENT) and not is_experiencer_verb)

    def _compute_universal_logit(self, subject: RoleFeatures | None, animacy: float) -> float:
        """Use the standard unaccusativity diagnostics: auxiliary selection, a reflexive clitic and subject position."""
        predicate_index = self.clause.predicate_index
        logit = 4 * self.estimate_rate("unaccusative auxiliary", "perfect", pseudocount=0.5) - 2
        logit += 2 * self.tree.has_child(predicate_index, (Function.EXPLETIVE,))
        if subject:
            logit += 2 * (subject.argument.token_index > predicate_index and animacy < 0.5)
            logit += 4 * (subject.upos == "VERB")  # A clause is never an agent.
        return logit


def _is_state(complement: RoleFeatures) -> bool:
    """Return True if an open complement is what the subject is or becomes, as in "she got tired"."""
    tree, index = complement.argument.tree, complement.argument.content_index
    is_stative = complement.upos != "VERB" or tree.is_past_participle(index)
    return is_stative and not tree.has_child(index, AUXILIARIES)
