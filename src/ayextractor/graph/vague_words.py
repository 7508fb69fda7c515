"""English and French words that name nothing in particular, in lower case and without accents."""

from functools import lru_cache

from ayextractor.graph.name_words import word_set
from ayextractor.graph.names import normal_words, singular

PRONOUNS = word_set(
    """
    i me my mine myself you your yours yourself yourselves thou thee thy thine thyself ye he him
    his himself she her hers herself it its itself we us our ours ourselves they them their theirs
    themselves em this that these those who whom whose which what whoever whatever there here one
    ones someone somebody something anyone anybody anything everyone everybody everything nobody
    nothing none all any both each either neither some such other others another the a an
    je j moi tu toi te il ils elle elles on nous vous lui leur leurs eux se soi meme memes ce c ca
    ceci cela celui celle ceux celles ci la le les l qui que quoi dont lequel laquelle lesquels y
    en chacun chacune quelqu un une rien tout tous toute toutes autre autres aucun aucune
    """
)
PERSONAL_PRONOUNS = word_set(
    "you your thou thy ye he his she her we our they their my je ils elle elles nous vous"
)
"""A phrase that holds one of these is a piece of a clause."""

LEANING_WORDS = word_set(
    """
    i me my you your we us our he him she her it they them their this these those such there here
    same je j moi nous vous tu il elle ils elles lui eux leur leurs ce cet cette ces cela y meme
    """
)
"""A clause that holds one of these needs the sentences before it."""

PLACEHOLDERS = word_set("raises returns tba tbc tbd tktk todo yields")
"""What fills a cell of a table where a name would stand."""

_EMPTY_NOUNS = """
    thing way time kind sort type lot bit part piece side end top bottom middle rest half number
    amount couple pair deal case example instance fact matter point place moment minute hour day
    week month year night morning evening afternoon today tomorrow yesterday while man men woman
    women people person folk fellow sir madam hand reason sense idea question answer word name
    respect regard course order addition term means manner use need whole total majority variety
    range series set latter former following percent detail aspect issue item stuff none yes no
    aught naught nought ere nigh
    figure fig table section page chapter paragraph note oh ah
    chose facon maniere fois temps sorte genre espece partie cote bout fin reste moitie nombre cas
    exemple fait lieu endroit instant heure jour journee semaine mois an annee nuit matin soir
    lendemain veille homme femme gens personne monsieur madame main raison idee reponse mot nom
    effet suite moyen besoin plupart dernier premier milieu tableau chapitre peu
"""

_EVERYDAY_NOUNS = """
    eye face head arm leg foot feet finger hair lip mouth nose ear cheek chin brow neck shoulder
    breast chest back knee body heart mind soul voice look glance sight sound smile laugh tear
    breath cry tone air light dark darkness shadow door window wall floor room house home chair
    bed corner street road ground world life death thought feeling hope fear doubt wonder purpose
    object subject form shape appearance manner nature state condition circumstance occasion
    chance change turn step round line length distance direction position present past future
    beginning start work business account view opinion attention interest care love pleasure truth
    boy girl child children lady gentleman gentlemen friend creature being stranger company age
    power force effect cause result problem difference level value rate area approach process
    countenance lad chap
    self cold heat want need right wrong effort emotion surprise delight joy terror horror passion
    shame pity mercy happiness knowledge silence noise scene space cover speaker pace path stroke
    spot mark sign touch blow shout tongue throat teeth tooth skin hat coat pocket seat stairs
    edge depth height heap piece row mass deal share plenty quantity inch yard mile pair couple
    ability opportunity possibility importance purpose aim goal manner fashion habit attempt
    expression impression notion remark reply observation consideration consequence event fate
    information basis role period size quality degree measure act action notice mean help pause
    oeil yeux visage figure tete bras jambe pied doigt cheveu levre bouche oreille epaule corps
    coeur esprit ame voix regard vue bruit sourire larme cri ton air lumiere ombre porte fenetre
    mur chambre maison rue route terre monde vie mort pensee sentiment doute objet sujet forme
    etat circonstance situation coup pas tour ligne travail affaire compte avis garcon fille
    uns ordre droit dos cou fond quart parti hasard habitude silence usage emotion interet coin
    connaissance conversation date marche mouvement geste personnage honneur occasion endroit
    enfant dame ami parole resultat probleme place mille peine
"""

_BOUND_NOUNS = """
    analysis application argument author box call checklist class client code column command comment
    comparison connection copy document duration entry error file form function generator group
    holder instance key library line list lock log manuscript message modality mode model module
    mount name node output package parameter phase prefix program programme project query record
    report request researcher resource response routine row sample script server service session
    setting software statement string study system test theme tool user variable
"""

_VAGUE_MODIFIERS = word_set(
    """
    good bad great little small big large long short high low old young new poor dear fine own
    same different certain various several many much more most few less least first second third
    last next only very whole entire full mere real true strange best better main particular
    specific similar further additional previous above below possible important of and s
    two three four five six seven eight nine ten hundred thousand
    bon bonne mauvais grand grande petit petite long longue vieux vieille jeune nouveau nouvelle
    pauvre cher propre certaine seul seule premiere derniere brave digne honnete de d du des et
    deux trois quatre cinq sept huit neuf dix vingt trente quarante cinquante cent mille
    mr mrs ms dr jr sr inc ltd corp llc plc gmbh
    """
)

_LINKS = word_set("a an for in of on s the to")
_EMPTY = {singular(word) for word in (*_EMPTY_NOUNS.split(), *_VAGUE_MODIFIERS, *PRONOUNS)}
_EVERYDAY = _EMPTY | {singular(word) for word in _EVERYDAY_NOUNS.split()}


_BOUND = _EMPTY | {singular(word) for word in _BOUND_NOUNS.split()}


def is_bound_to_its_paragraph(name: str) -> bool:
    """Whether a phrase, such as "client" or "list of items", leaves a reader asking which."""
    words = normal_words(name)
    is_term = len(words) > 1 and not _LINKS.intersection(words)
    return not is_term and all(singular(word) in _BOUND or word in _LINKS for word in words)


def is_empty(name: str) -> bool:
    """Whether a phrase, such as "the same thing", says nothing out of its sentence."""
    return all(singular(word) in _EMPTY for word in normal_words(name))


@lru_cache(maxsize=20_000)
def is_everyday(name: str) -> bool:
    """Whether a phrase, such as "face" or "little room", turns up in any long text."""
    words = normal_words(name)
    telling = [word for word in words if singular(word) not in _EMPTY]
    # Two everyday nouns often make a term: "heart rate".
    return len(telling) <= 1 and all(singular(word) in _EVERYDAY for word in telling)
