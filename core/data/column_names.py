"""What a column's name says of its part in a table. The words are English, and general."""

import re

ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|code|zip|zipcode|postcode|phone)$|^id[\W_]|^unnamed"
    r"|^(#|no\.?|nr\.?|index|idx|row.?(names?|number|num|no)?|key|s\.? ?no\.?|serial.*)$)"
    r"|[a-z]I[dD]$"
)
# These are an ID only if hardly a value repeats: "account number", but not "cylinder number".
NUMBERING_WORDS = {"number", "num", "no", "nr", "ref", "key"}


def _weighing(weight: float, vocabulary: str) -> dict[str, float]:
    return dict.fromkeys(vocabulary.split(), weight)


# How much each word speaks for a column being the target, or against it.
ANY_TARGET = (
    _weighing(9, "target")
    | _weighing(6, "label outcome response dependent")
    | _weighing(4, "y result")
    # Who, when and where are what a study knows beforehand.
    | _weighing(-2.5, "age sex gender male female race ethnicity married marital education")
    | _weighing(-2.5, "year yr month day weekday hour date season quarter period")
    | _weighing(-2.5, "latitude longitude lat lon long lng")
    | _weighing(-1.5, "x country state city region name group treatment treat dose")
    | _weighing(-6, "fold split set dataset predicted prediction fitted residual")
)
QUANTITY_TARGET = ANY_TARGET | {
    **_weighing(4, "price"),
    **_weighing(3.5, "sales salary wage profit revenue charges earnings rent yield mpg"),
    **_weighing(2.5, "cost value score rating quality grade gpa strength demand consumption"),
    **_weighing(2.5, "output emissions expectancy performance loss claims tip chance growth"),
    **_weighing(1.5, "rate weight mass height volume calories count amount expenditure spent"),
    **_weighing(1.5, "return risk efficiency life sale selling evaluation satisfaction"),
}
CLASS_TARGET = ANY_TARGET | {
    **_weighing(4, "class diagnosis species survived survival survive churn attrition"),
    **_weighing(3, "default fraud spam died death dead disease malignant variety"),
    **_weighing(3, "purchase bought clicked converted subscribed exited left cancelled canceled"),
    **_weighing(3, "admit admitted accept acceptance approved approval deny denied rejected"),
    **_weighing(3, "pass fail failure success won win hired decision vote choice"),
    **_weighing(1.5, "status category type event risk satisfaction participation"),
}


def words(name: str) -> list[str]:
    """'SalePrice (USD)' has the words sale and price."""
    bare = re.sub(r"\(.*?\)|\[.*?\]", " ", name)
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", bare)
    return re.findall(r"[^\W\d_]+|\d+", spaced.casefold())


def name_weight(name: str, vocabulary: dict[str, float]) -> float:
    """A word counts most alone, then as the head: 'price of land' and 'land price' are prices."""
    every = words(name)
    weights = [_word_weight(word, vocabulary) for word in every]
    if len(weights) < 2:
        return sum(weights)
    head = next((i - 1 for i, word in enumerate(every) if i and word in ("of", "per")), -1)
    return 0.8 * weights.pop(head) + 0.4 * max(weights, key=abs)


def tells_of_an_event(name: str) -> bool:
    """A verb in the past, such as 'renewed', is something that happened to the row."""
    return any(re.fullmatch(r"\w{3,}[^e]ed", word) for word in words(name))


def _word_weight(word: str, vocabulary: dict[str, float]) -> float:
    stems = [word.removesuffix(ending) for ending in ("s", "d", "ed") if len(word) > 3]
    if known := [form for form in (word, *stems) if form in vocabulary]:
        return vocabulary[known[0]]
    # Words are also run together, as in 'SALEPRICE'. Short endings would match by chance.
    endings = (word[start:] for start in range(3, len(word) - 3))
    return 0.8 * max([0.0, *(vocabulary.get(ending, 0.0) for ending in endings)])


def derived_names(names: list[str]) -> set[str]:
    """Names that are another with a little added, as 'lwage' and 'wage_sq' are of 'wage'."""
    spelled = {name: "".join(words(name)) for name in names}
    bases = {letters for letters in spelled.values() if len(letters) > 2}
    return {
        name
        for name, letters in spelled.items()
        if any(letters[n:] in bases or letters[:-n] in bases for n in (1, 2, 3))
    }


def numbered_names(names: list[str]) -> set[str]:
    """Names that differ from two or more others only in a number, as pixels and lags do."""
    series: dict[str, list[str]] = {}
    for name in names:
        series.setdefault(re.sub(r"\d+", "0", name), []).append(name)
    return {name for members in series.values() if len(members) > 2 for name in members}
