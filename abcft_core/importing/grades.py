"""Answers in words, from "terrible" to "excellent": how good each is, and their order."""

import re
from collections.abc import Collection

from abcft_core.importing.words import fold, wordlist

_POLAR = {
    1: wordlist("positive pos + like liked positiv positif positivo positiva olumlu 好评 正面 👍"),
    -1: wordlist("""negative neg dislike disliked negativ negatif negativo negativa olumsuz 差评
        负面 👎"""),
}
_NEUTRAL = wordlist(
    "neutral neu mixed conflict neutre neutro neutra neutrale netral notr 中评 中立"
)
_MIDDLE = wordlist("""average fair ok okay satisfactory acceptable neither undecided indifferent
    mittel befriedigend teils regular normal moyen moyenne indiferente sedang biasa ragu cukup orta
    kararsizim 一般 还行 普通 보통""")
# How good a word is by itself: 2 is plainly so, and 4 leaves no room for more.
_STEMS = {
    4: wordlist("""excellent outstanding exceptional great awesome amazing perfect superb fantastic
        ausgezeichnet excelente eccellente ottimo otimo otima mukemmel отлично 力荐"""),
    2: wordlist("""good satisfied agree happy useful helpful effective clear clean comfortable safe
        friendly knowledgeable responsive professional organized relevant informative engaging
        valuable convenient nyaman bersih aman ramah membantu gut zufrieden zu bueno buena
        satisfecho satisfecha acuerdo bon bonne bien satisfait satisfaite satisfaisant accord buono
        soddisfatto bom boa satisfeito satisfeita concordo goed tevreden eens baik bagus puas setuju
        iyi memnun katiliyorum хорошо согласен доволен 好 满意 滿意 同意 推荐 満足 만족"""),
    -2: wordlist("""poor bad dissatisfied unsatisfied unsatisfactory disagree unhappy ineffective
        unhelpful unclear dirty uncomfortable unsafe unfriendly kotor
        schlecht unzufrieden malo mala insatisfecho insatisfecha desacuerdo mauvais mauvaise
        insatisfait insatisfaite mediocre desaccord scarso insoddisfatto ruim insatisfeito discordo
        slecht ontevreden oneens buruk kotu katilmiyorum плохо 差 不満 불만족"""),
    -4: wordlist("terrible awful horrible pessimo pesimo ужасно"),
}
_STRONG = wordlist("""very strongly extremely totally completely highly sehr voll ganz tres tout muy
    totalmente muito molto zeer helemaal sangat cok kesinlikle очень полностью 非常 很 十分 とても
    매우 all nada uberhaupt""")
_MILD = wordlist("""somewhat slightly moderately fairly rather mostly partially eher plutot assez
    algo parcialmente abbastanza cukup agak скорее 比较 较 やや""")
_NEGATION = wordlist("not no nicht pas non nao nada niet tidak degil не 不")
_LITTLE = wordlist("poco pouco peu wenig kurang 不太")
_FILLERS = wordlist("at so de en d du a fait stimme trifft und mee i")
# From "not at all" to "extremely", the middle is "moderately" or "somewhat".
_UNIPOLAR = ({"slightly", "moderately"}, {"somewhat", "very", "extremely"})
_STEPS = {"not": 0, "slightly": 0.25, "moderately": 0.5, "somewhat": 0.5, "extremely": 1}
_POLAR_STEMS = {word: 2 * sign for sign, each in _POLAR.items() for word in each}
_STRENGTHS = {word: strength for strength, each in _STEMS.items() for word in each} | _POLAR_STEMS
_WORDS = {*_STRENGTHS, *_STRONG, *_MILD, *_NEGATION, *_LITTLE, *_FILLERS}
_UNSPACED = "|".join(sorted((w for w in _WORDS if w[0] >= "\u3040"), key=len, reverse=True))


def _tokens(text: str) -> list[str]:
    bare = re.sub(r"[\U0001f600-\U0001f644☹☺]|^[a-g][).]", "", fold(text))
    return re.findall(r"[^\s'’,.!_-]+", re.sub(_UNSPACED, r" \g<0> ", bare))


def strength(text: str) -> int | None:
    """From -4 (terrible) through -1 (somewhat poor) and 0 to 4; None if it is no grade."""
    said = _tokens(text)
    if said in (["above", "average"], ["below", "average"]):
        return 2 if said[0] == "above" else -2
    neither = len(said) > 3 and said[0] in ("neither", "ni", "nem", "weder", "ne")
    if said and (neither or all(word in _MIDDLE or word in _NEUTRAL for word in said)):
        return 0
    stems = [_STRENGTHS[word] for word in said if word in _STRENGTHS]
    if len(stems) != 1 or not _WORDS.issuperset(said):
        return None
    sign, words = 1 if stems[0] > 0 else -1, set(said)
    if words & _LITTLE.keys() or (said[0] in _NEGATION and {"very", "so", "tres", "muy"} & words):
        return -sign
    size = 3 if words & _STRONG.keys() else 1 if words & _MILD.keys() else 2
    return max(size, abs(stems[0]) // 4 * 4) * (-sign if words & _NEGATION.keys() else sign)


def is_graded(texts: Collection[str]) -> bool:
    """Whether answers are one word in several degrees, such as "very busy" and "not busy"."""
    said = [set(_tokens(text)) for text in texts]
    stems = [frozenset(each - _WORDS) for each in said if each & _STRONG.keys()]
    return any(len(stem) == 1 and sum(each - _WORDS == stem for each in said) > 2 for stem in stems)


def places(texts: Collection[str]) -> tuple[dict[str, float], tuple[int, int]]:
    """Each grade's place from 0 (worst) to 1, judged among its fellows, and their own scale."""
    found = {text: each for text in texts if (each := strength(text)) is not None}
    said = {text: _tokens(text) for text in found}
    if all(
        len(each) == 1 and (each[0] in _POLAR_STEMS or each[0] in _NEUTRAL)
        for each in said.values()
    ):
        return {text: 0.5 + each / 4 for text, each in found.items()}, (-1, 1)
    words = {word for each in said.values() for word in each}
    only_negated = all(_NEGATION.keys() & said[text] for text in found if found[text] <= 0)
    if only_negated and any(each <= words for each in _UNIPOLAR):
        steps = {t: next((_STEPS[w] for w in said[t] if w in _STEPS), 0.75) for t in found}
        return {t: 0.25 if found[t] == -1 else steps[t] for t in found}, (1, 5)
    if 0 not in found.values():  # "Cukup baik" is the middle, where nothing else is.
        found = {text: 0 if "cukup" in said[text] else each for text, each in found.items()}
    sides = {sign: {abs(s) for s in found.values() if s * sign > 0} for sign in (-1, 1)}
    if any({1, 2} < side for side in sides.values()):
        return {text: 0.5 + max(-3, min(each, 3)) / 6 for text, each in found.items()}, (1, 7)

    def step(each: int) -> int:
        side = sides[1 if each > 0 else -1]
        size = 2 if abs(each) == max(side) and (len(side) > 1 or abs(each) > 2) else 1
        return size if each > 0 else -size

    return {text: 0.5 + (each and step(each)) / 4 for text, each in found.items()}, (1, 5)
