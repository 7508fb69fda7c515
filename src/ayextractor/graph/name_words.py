"""The English and French words that give a name its shape, as folded words."""

from ayextractor.nlp.english import ENGLISH
from ayextractor.nlp.lexicon import word_set


def _spellings(groups: str) -> dict[str, str]:
    """Map each word of `a/b/c` to `a`."""
    return {word: group.split("/")[0] for group in groups.split() for word in group.split("/")}


NAME_PARTICLES = ENGLISH.name_particles | {"d"}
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

TITLE_SEX = {title: sex for title, sex in ENGLISH.titles.items() if sex != "?"}
WIFE_TITLES = word_set("mrs lady duchess countess baroness")
"""Titles under which a woman may bear the name by which her husband is known."""
DEPENDANT_TITLES = WIFE_TITLES | {"miss", "master"}
"""A bare surname is joined to a name with one of these only if no other name fits."""

SHORT_SPELLINGS = {"st": "saint", "ste": "sainte", "mt": "mount", "ft": "fort"}
GENERATIONS = _spellings("jr/junior/fils/younger sr/senior/pere/elder")
LEGAL_FORMS = _spellings(
    "inc/incorporated/corp/corporation/co/company/cie/compagnie ltd/limited plc llc llp gmbh ag "
    "sa sas sarl se nv bv spa oy oyj ab asa srl pty com"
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
    adelaide alberta amazon austin carolina chad charlotte chester cleveland columbia dallas denver
    florence georgia hamilton houston hudson jackson jordan kent lancaster lincoln madison nancy
    orlando perth phoenix richmond santiago sydney victoria virginia washington wellington windsor
    york
    """
)

NICKNAMES = _spellings(
    "william/bill/will/billy robert/bob/rob richard/dick/rick james/jim/jimmy joseph/joe "
    "thomas/tom/tommy michael/mike david/dave stephen/steve timothy/tim benjamin/ben samuel/sam "
    "anthony/tony christopher/chris edward/ted/ed frederick/fred jeffrey/jeff daniel/dan "
    "elizabeth/liz/betty katherine/kate margaret/maggie jennifer/jenny susan/sue"
)
