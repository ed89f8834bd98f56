"""The verdicts on a split's causes in plain sentences."""

import math

from abcft_core.data.wording import Words
from abcft_core.insights.candidates import Candidate, Group
from abcft_core.insights.factors import OTHER_VALUES
from abcft_core.stats.measures import MIN_OPINIONS, wilson_interval
from abcft_core.words import counted, either, isolated, listed, percent, positive_share

_MOSTLY = 0.3
_UNTRACED = {
    "unexplained": "nothing in the data",
    "too few": "too little to go on",
    "agreed": "hardly a split",
    "unchecked": "no column to check",
}


def answer(
    words: Words, subject: str, positive: int, negative: int, verdict: str, found: list[Candidate]
) -> str:
    """The headline for candidates that are sorted best first."""
    tally = f"{positive:,} positive, {negative:,} negative"
    if positive + negative < MIN_OPINIONS:
        return f"{subject} has {counted(positive + negative, 'opinion')}: too few to explain."
    if verdict == "agreed":
        return f"Opinions on {subject} largely agree ({tally}): there is little to explain."
    topic = f"{subject} ({tally})"
    split = f"The split on {topic}"
    if verdict == "unchecked":
        return f"{split} cannot be traced: no segment, date or other review sets its sides apart."
    if verdict == "entangled":
        return (
            f"{split} follows {either(_names(words, found, 'entangled'))}; they go together, so "
            f"these reviews cannot tell which. {contrast(words, found[0])}"
        )
    if verdict == "explained":
        best = found[0]
        mostly = best.explained * best.opinions >= _MOSTLY * (positive + negative)
        verb = "follows" if mostly else "partly follows"
        sentences = [
            f"{split} {verb} {best.factor.said(words)}.",
            contrast(words, best),
            f"That accounts for {percent(best.explained)} of the disagreement"
            + ("." if best.opinions == positive + negative else " among them."),
        ]
        if others := _names(words, found[1:], "explains", "entangled"):
            sentences.append(f"It also follows {listed(others)}.")
        sentences += [
            f"It seems to follow {each.factor.said(words)} too, but not once "
            f"{rival(words, each)} is allowed for."
            for each in found
            if each.verdict == "stand-in"
        ]
        return " ".join(sentences + _slight(words, found))
    dismissed = _names(words, found, "no", "slight")
    if verdict == "unexplained":
        bound = max(each.explained_high for each in found if each.verdict in ("no", "slight"))
        any_one = "any one of " if len(dismissed) > 1 else ""
        sentence = (
            f"Nothing in the data explains the split on {topic}. At most {_ceiling(bound)} of "
            f"the disagreement goes with {any_one}{listed(dismissed, 8)}."
        )
        return " ".join([sentence, *_slight(words, found)])
    sentences = [
        f"{split} does not mainly follow {either(dismissed)}."
        if dismissed
        else f"{split} cannot be traced.",
        *_slight(words, found),
    ]
    still_open = [each for each in found if each.verdict == "too few"]
    thin_harshness = [
        each
        for each in still_open
        if each.factor.kind == "reviewers" and 2 * each.opinions < positive + negative
    ]
    if names := [each.factor.said(words) for each in still_open if each not in thin_harshness]:
        sentences.append(f"There are too few opinions to tell whether it follows {either(names)}.")
    sentences += [
        f"Too few of these {words.reviewer.plural} ({each.opinions:,}) rated other "
        f"{words.item.plural} to judge harshness."
        for each in thin_harshness
    ]
    return " ".join(sentences)


def follows(words: Words, verdict: str, found: list[Candidate]) -> str:
    """The answer in a few words, for a table."""
    if causes := _names(words, found, "explains", "entangled"):
        return either(causes) if verdict == "entangled" else listed(causes)
    if verdict == "too few" and (dismissed := _names(words, found, "no", "slight")):
        return f"unclear, but not mainly {either(dismissed)}"
    return _UNTRACED[verdict]


def detail(words: Words, candidate: Candidate) -> str:
    """One candidate's verdict, with its reason."""
    match candidate.verdict:
        case "explains":
            return contrast(words, candidate)
        case "entangled":
            return (
                f"Cannot be told apart from {rival(words, candidate)}. {contrast(words, candidate)}"
            )
        case "stand-in":
            return f"Adds nothing clear once {rival(words, candidate)} is allowed for."
        case "slight":
            return f"A real but small effect. {contrast(words, candidate)}"
        case "no":
            return f"Accounts for at most {_ceiling(candidate.explained_high)} of the disagreement."
        case "constant":
            return "The same in all these reviews."
    if candidate.factor.mostly_pooled:
        return "Most of its values have too few opinions each."
    if candidate.fit is None:
        return f"Needs two groups of {MIN_OPINIONS} opinions, and both sides among them."
    return f"Not shown, but could account for up to {_ceiling(candidate.explained_high)}."


def contrast(words: Words, candidate: Candidate) -> str:
    """The sharpest difference between a significant candidate's groups."""
    groups = candidate.groups()
    shares = [positive_share(group.positive, group.negative) for group in groups]
    if candidate.factor.kind == "reviewers":
        return (
            f"Those who rate other {words.item.plural} harshly are {shares[0]}, the more generous "
            f"{shares[1]}."
        )
    if candidate.factor.kind == "time":
        if len(groups) == 3:
            rest = _pooled(groups[::2])
            return f"Opinions were {shares[1]} {groups[1].name}, against {rest} for the rest."
        return f"Opinions were {shares[0]} {groups[0].name}, then {shares[1]} {groups[1].name}."
    apart = _standing_apart(groups)
    names = listed([_value(group, candidate.factor.said(words)) for group in apart])
    return (
        f"{names}: {_pooled(apart)}, against {_rest(groups, apart, candidate.factor.said(words))}."
    )


def rival(words: Words, candidate: Candidate) -> str:
    assert candidate.rival
    return candidate.rival.said(words)


def _slight(words: Words, candidates: list[Candidate]) -> list[str]:
    names = _names(words, candidates, "slight")
    if not names:
        return []
    return [f"Opinions do differ with {listed(names)}, but that is a small part of it."]


def _value(group: Group, column: str) -> str:
    """A segment's value. A bare number would read as a count."""
    name = isolated(group.name)
    return name if any(map(str.isalpha, name)) else f"{column} {name}"


def _standing_apart(groups: list[Group]) -> list[Group]:
    """The values on the smaller side of the sharpest cut through groups in rising popularity."""
    size = {group: group.positive + group.negative for group in groups}
    total = sum(size.values())
    rate = sum(group.positive for group in groups) / total

    def sharpness(some: list[Group]) -> float:
        n = sum(size[group] for group in some)
        return (sum(group.positive for group in some) - rate * n) ** 2 / (n * (total - n))

    cut = max(range(1, len(groups)), key=lambda at: sharpness(groups[:at]))
    side = min(
        (groups[:cut], groups[cut:][::-1]),
        key=lambda some: (any(group.name == OTHER_VALUES for group in some), len(some)),
    )
    # A small value lands on either side by chance: name only those that differ on their own.
    ends = {group: wilson_interval(group.positive, size[group]) for group in side}
    clear = [group for group, (low, high) in ends.items() if not low <= rate <= high]
    return clear or [max(side, key=lambda group: sharpness([group]))]


def _rest(groups: list[Group], apart: list[Group], column: str) -> str:
    rest = [group for group in groups if group not in apart]
    return f"{_pooled(rest)} for {_value(rest[0], column) if len(rest) == 1 else 'the rest'}"


def _pooled(groups: list[Group]) -> str:
    return positive_share(sum(g.positive for g in groups), sum(g.negative for g in groups))


def _names(words: Words, candidates: list[Candidate], *verdicts: str) -> list[str]:
    return [each.factor.said(words) for each in candidates if each.verdict in verdicts]


def _ceiling(share: float) -> str:
    return f"{math.ceil(100 * share)}%"
