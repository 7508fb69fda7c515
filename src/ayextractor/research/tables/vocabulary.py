"""The closed set of operator words, in English and French. All are folded: no case or accents."""

from ayextractor.nlp.words import STOP_WORDS, stem

Phrase = tuple[str, ...]


def _phrases(**meanings: str) -> dict[Phrase, str]:
    return {
        tuple(phrase.split("_")): meaning
        for meaning, phrases in meanings.items()
        for phrase in phrases.split()
    }


def _than(words: str) -> str:
    return " ".join(f"{word}_than" for word in words.split())


def _stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


GREATER = "higher larger bigger greater longer taller deeper heavier wider"
SMALLER = "lower smaller shorter lighter cheaper"
OPERATORS = _phrases(
    count="how_many number_of count count_of combien nombre_de nombre_d",
    amount="how_much how_long how_old how_tall how_deep how_heavy how_large how_big",
    sum="total totals totale totaux sum somme altogether combined overall add_up cumule",
    average="average mean moyen moyenne",
    median="median mediane",
    distinct="different distinct unique differents differentes distincts",
    highest="most highest largest biggest greatest maximum max top peak longest tallest deepest "
    "most_often most_common most_frequent most_frequently plus_souvent plus_frequent "
    "heaviest oldest most_expensive most_populous maximal maximale le_plus la_plus les_plus",
    lowest="least fewest lowest smallest minimum min bottom shortest shallowest lightest youngest "
    "cheapest least_expensive least_populous minimal minimale le_moins la_moins les_moins "
    "plus_petit plus_petite plus_bas plus_basse plus_faible plus_court plus_courte plus_jeune",
    latest="latest newest most_recent most_recently plus_recent plus_recente",
    earliest="earliest plus_ancien plus_ancienne",
    more=f"{GREATER} more older more_expensive plus",
    less=f"{SMALLER} less fewer younger moins",
    difference="difference ecart",
    change="change changed increase increased grow grew growth rise rose decrease decreased fall "
    "fell drop dropped variation augmente baisse evolue",
    percent="percent percentage pourcentage",
    negation="not t non excluding except without outside other_than apart_from pas sauf hors",
)
RANKS = ("highest", "lowest", "latest", "earliest")
COMPARING = ("more", "less", "difference", "change")
OPENINGS = _phrases(
    whether="is are was were does do did has have had can est",
    which="which list lequel laquelle lesquels",
    what="what quel quelle quels quelles",
    who="who whose whom qui",
    when="when quand",
    where="where",
    how="how combien",
    why="why pourquoi",
)
COMPARISONS = _phrases(
    gt=_than(f"{GREATER} more older later") + " over above exceed exceeds exceeded exceeding after "
    "plus_de superieur_a superieure_a au_dessus_de apres depasse depassent",
    ge="at_least no_less_than no_fewer_than since on_or_after au_moins depuis a_partir_de",
    lt=_than(f"{SMALLER} less fewer younger earlier") + " under below before "
    "moins_de inferieur_a inferieure_a avant",
    le="at_most no_more_than up_to until through on_or_before au_plus jusqu_a jusqu_en",
    between="between from entre de",
    eq="exactly equal_to exactement",
)
OR_BEYOND = _phrases(
    ge="or_more or_higher or_above or_over or_older or_later and_over and_above ou_plus",
    le="or_less or_fewer or_lower or_below or_under or_younger or_earlier and_under ou_moins",
)
SIGNS = {
    **dict.fromkeys((">=", "≥"), "at least"),
    **dict.fromkeys(("<=", "≤"), "at most"),
    **dict.fromkeys(("!=", "<>", "≠"), "not"),
    ">": "over",
    "<": "under",
}
LAST_WORDS = {"first": "earliest", "last": "latest"}
"""Operators only at the end of a question, unlike in "last month"."""
NUMBERS = {
    **dict(zip("two three four five six seven eight nine ten".split(), range(2, 11), strict=True)),
    **dict(zip("deux trois quatre cinq".split(), range(2, 6), strict=True)),
}
ORDINALS = {"second": 2, "2nd": 2, "third": 3, "3rd": 3, "deuxieme": 2, "troisieme": 3}

MEASURES = {
    stem(word): _stems(heads)
    for words, heads in (
        ("long longer longest short shorter shortest longue court", "length duration longueur"),
        ("tall taller tallest highest lowest haut", "height elevation altitude hauteur"),
        ("wide wider", "width largeur"),
        ("deep deeper deepest shallowest profond", "depth profondeur"),
        ("heavy heavier heaviest lighter lightest weigh weight lourd", "weight mass poids"),
        ("old older oldest younger youngest aged jeune", "age"),
        ("cheaper cheapest expensive cost price cher chere coute", "price cost prix cout"),
        ("large larger largest big bigger biggest smaller smallest", "size area amount taille"),
        ("populous inhabitants habitants people", "population pop"),
        ("earn paid pay gagne", "salary pay wage salaire"),
        ("sell sold vendu", "sales sold units quantity qty ventes"),
        ("spend spent depense", "spending amount expenses cost montant"),
        ("quantity", "qty"),
        ("amount", "amt"),
    )
    for word in words.split()
}
"""Words that point at a column without being its head."""

FILLERS = (STOP_WORDS - {"if", "why", "or", "ou", "than"}) | _stems(
    """all whole entire table sheet spreadsheet workbook file data list listed give show tell name
    please value figure reported shown placed made make come came belong located based
    work live hold held contain appear during across among according between compared versus vs
    one group up generate bring brought aren isn don doesn didn wasn weren
    y ont etait etaient ete tous toutes tout tableau feuille fichier liste valeur donne compte
    entre parmi selon n grand grande eleve elevee eleves gros grosse haute quand"""
)
"""Words that set no condition."""
ROW_WORDS = frozenset("row record entry line time ligne enregistrement".split())
ROWS = _stems(" ".join(ROW_WORDS))
FREQUENCY = frozenset(("often", "common", "frequent", "frequently", "souvent"))
ROW_KINDS = {
    _stems("salary hire hired salaire"): _stems("employee staff worker people salarie personne"),
    _stems("surname gender birth prenom"): _stems("people person personne"),
    _stems("order invoice transaction"): _stems("transaction sale purchase"),
}
"""The heads that show what kind of thing a row is, and the words for that kind."""
DAYS = _stems("day jour")
TIME_SPANS = {"year": "%Y", "annee": "%Y", "month": "%B %Y", "mois": "%B %Y"}
CURRENCY_WORDS = {"dollar": "usd", "euro": "eur", "pound": "gbp", "yen": "jpy"}
YES = frozenset(("yes", "y", "true", "oui", "vrai", "☒", "☑", "✓", "✔"))
NO = frozenset(("no", "n", "false", "non", "faux", "☐", "✗", "✘"))

KEYS = _stems("id no nr num number code ref reference numero")
"""A head that ends in one of these is over identifiers, not amounts."""
NUMBERED = _stems("index order invoice ticket account case sku zip postcode commande facture")
PLAIN = KEYS | _stems("name nom total count amount value year ended ending fiscal fy as")
"""Words of a head that a question need not say."""
COUNTS = _stems("count number quantity qty headcount frequency n nombre quantite effectif total")
ADDITIVE = _stems("sales revenue amount spending profit income hours ventes montant")
POSITIONS = _stems("rank ranking place position rang classement")
MEASURE_HEADS = _stems("variable characteristic parameter metric indicator measure indicateur")
"""Under these each row is another measure, not another thing of one kind."""
NAMES = _stems("name full title nom")
PLACES = _stems("city town office location site address country port warehouse ville lieu")
PEOPLE = _stems("name nom person employee owner author manager customer member rep salesperson")
