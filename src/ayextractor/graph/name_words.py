"""The English and French words that give a name its shape, in lower case and without accents."""

from typing import Literal

Sex = Literal["male", "female"]


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _spellings(groups: str) -> dict[str, str]:
    """Map each word of `a/b/c` to `a`."""
    return {word: group.split("/")[0] for group in groups.split() for word in group.split("/")}


ARTICLES = word_set("the a an le la les l un une")
LINKING_WORDS = word_set("of for and on in to the de du des d la le les l et pour sur en a au aux")
NAME_PARTICLES = word_set("de du d van von der den da di del la le bin ibn al el")
EPITHETS = word_set("old poor dear good vieux vieille pauvre cher chere brave")

HONORIFICS = _spellings(
    "mr/mister/m/monsieur mrs/missus/mme/madame/madam miss/mlle/mademoiselle ms "
    "dr/doctor/docteur/prof/professor/professeur sir captain/capt/capitaine uncle/oncle aunt/tante"
)
"""Titles that make a person of whatever name follows them."""

TITLES = HONORIFICS | _spellings(
    "lord lady dame master/maitre king/roi queen/reine prince princess/princesse duke/duc "
    "duchess/duchesse count/comte countess/comtesse baron baroness/baronne emperor/empereur "
    "empress/imperatrice father/pere mother/mere brother/frere sister/soeur cousin pope/pape "
    "president/presidente senator/sen/senateur governor/gov/gouverneur chancellor/chancelier "
    "minister/ministre secretary mayor/maire judge/juge justice general/gen colonel/col major "
    "lieutenant/lt sergeant/sgt/sergent admiral/amiral commander/commandant detective "
    "inspector/inspecteur reverend/rev bishop/eveque cardinal ceo chairman director/directeur "
    "prime premier vice chief deputy"
)

TITLE_SEX: dict[str, Sex] = {
    **dict.fromkeys(
        word_set("mr sir uncle lord master king prince duke count baron emperor father brother"),
        "male",
    ),
    **dict.fromkeys(
        word_set(
            "mrs miss ms aunt lady dame queen princess duchess countess baroness empress mother "
            "sister"
        ),
        "female",
    ),
}
WIFE_TITLES = word_set("mrs lady duchess countess baroness")
"""Titles under which a woman may bear the name by which her husband is known."""
DEPENDANT_TITLES = WIFE_TITLES | {"miss", "master"}
"""A bare surname means the bearer of one of these only where the text knows no other."""

GENERATIONS = _spellings("jr/junior/fils sr/senior")
LEGAL_FORMS = _spellings(
    "inc/incorporated/corp/corporation/co/company/cie/compagnie ltd/limited plc llc llp gmbh ag "
    "sa sas sarl nv bv spa oy ab pty"
)
TRADE_WORDS = word_set(
    """
    aerospace airlines airways associates bank biosciences biotech brands capital
    communications computer consulting electric electronics energy engineering enterprises foods
    group groupe holding holdings industries instruments insurance international laboratories labs
    logistics manufacturing media motor motors networks partners pharma pharmaceuticals platforms
    robotics semiconductor solutions systems technologies technology therapeutics ventures
    """
)
"""Words that a firm's everyday name leaves off."""

PLACE_WORDS = TRADE_WORDS | word_set(
    """
    academy act airport avenue award bay bridge building castle center centre church city college
    company county falls foundation fund hall hospital hotel house institute island lake law
    library line memorial museum park prize river road school society square stadium station street
    theatre tower trust university valley beach cape fort mount port saint st san santa new north
    south east west
    """
)
"""Words that make "Victoria Station" no person."""

PLACES_THAT_ARE_SURNAMES = word_set(
    """
    adelaide alberta amazon america austin berlin boston carolina chad charlotte chester cleveland
    columbia dallas denver england florence france geneva georgia hamilton holland houston hudson
    india ireland israel jackson jordan kent lancaster lincoln london lyon madison milan nancy
    orlando oxford paris perth phoenix poland richmond rome santiago scotland spain sydney victoria
    virginia wales washington wellington windsor york
    """
)

GIVEN_NAMES: dict[str, Sex] = {
    **dict.fromkeys(
        word_set(
            """
            aaron abraham adam ahmed alain alan albert alexander alexandre alfred ali andre andrew
            anthony antoine antonio arthur barack ben benjamin bernard bill bob brian bruce carl
            carlos charles christian christopher daniel david dennis dick donald douglas edmund
            edward emile emmanuel eric ernest etienne francis francois frank franklin fred
            frederick gary george georges giovanni gregory guillaume gustave hans harold harry
            henri henry herbert howard hugh ian isaac ivan jack jacob jacques james jason jean jeff
            jim joe johann john jonathan jose joseph juan jules julien karl keith kenneth kevin
            larry laurent lawrence leo louis luc luis luke marc marcel marco mark martin matthew
            michael michel mike mohammed nathan nicholas nicolas oliver olivier omar patrick paul
            pedro peter philip philippe pierre ralph raymond rene richard robert roger ronald
            samuel scott simon stephen steve steven theodore thomas tim timothy tom victor vincent
            vladimir walter wilhelm will william winston
            """
        ),
        "male",
    ),
    **dict.fromkeys(
        word_set(
            """
            ada agnes aisha alice amanda amelia amy ana angela ann anna anne barbara beatrice betty
            brigitte carol caroline catherine cecile charlotte christine claire clara deborah diana
            dorothy edith eleanor elena elisabeth elise elizabeth ellen emily emma esther eva fanny
            fatima florence frances francoise grace hannah harriet helen helene hillary ingrid
            irene isabel isabelle jacqueline jane janet jeanne jennifer jessica joan josephine
            judith julia julie karen kate katherine laura linda lisa louise lucie lucy lydia
            madeleine margaret marguerite maria marie martha mary maya michelle monique nancy
            natalie nathalie nicole nora olga olivia patricia priya rachel rebecca rosa rosalind
            rose ruth sandra sara sarah simone sofia sophia sophie susan suzanne sylvie teresa
            therese ursula victoria virginia
            """
        ),
        "female",
    ),
}
"""Enough common given names to keep "Mr. Curie" from "Marie Curie"."""
