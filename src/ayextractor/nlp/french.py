"""French words that the rules rely on."""

from ayextractor.nlp.english import ENGLISH
from ayextractor.nlp.lexicon import UNIT_SYMBOLS, Lexicon, word_labels, word_set

_MONTHS = "janvier février mars avril mai juin juillet août septembre octobre novembre décembre"
_SMALL_NUMBERS = """zéro un deux trois quatre cinq six sept huit neuf dix onze douze treize
    quatorze quinze seize"""
_TENS = "vingt trente quarante cinquante soixante"

FRENCH = Lexicon(
    code="fr",
    uses_ud=True,
    head_initial=True,
    abbreviations=word_set("M. MM. Mme. Mr. Mrs. Dr. Pr. St. Fig. art. cf."),
    clause_openers=word_set(
        """alors aussi c' car ce cela cependant ces cet cette elle elles enfin ensuite il ils j' je
        l' la le les leur leurs ma mais mes mon nos notre nous on puis sa ses son tous tout tu un
        une votre vous"""
    ),
    titles=word_labels({
        "m": "m mr monsieur sir lord don maître monseigneur mgr",
        "f": "mme mlle mrs miss madame mademoiselle lady",
        "?": "dr pr",
    }),
    name_links=word_set("de du des d'"),
    name_particles=word_set("van von der den ben el of &"),
    noun_types={
        **ENGLISH.noun_types,
        **word_labels({
            "organization": """académie administration agence armée assemblée association autorité
                banque club comité commission compagnie conseil cour école entreprise équipe
                fédération fondation gouvernement groupe hôpital institut laboratoire ministère
                organisation parlement parti sa sarl sas sénat société syndicat université""",
            "location": """baie boulevard cap capitale comté détroit fleuve gare golfe île îles lac
                mer mont montagne océan pays péninsule pont région république rivière royaume rue
                vallée ville""",
            "document": """accord arrêté avenant bail charte contrat convention décret livre loi
                rapport règlement traité""",
            "technology": """algorithme appareil logiciel moteur navire ordinateur
                plateforme serveur""",
            "event": "bataille conférence congrès crise élection guerre noël révolution sommet",
        }),
    },
    person_nouns=word_labels({
        "m": """homme garçon père fils frère mari époux oncle neveu cousin roi prince baron maître
            monsieur serviteur valet directeur président fondateur ami compagnon conducteur
            inspecteur voyageur""",
        "f": """femme fille mère soeur sœur épouse tante nièce cousine reine princesse baronne dame
            veuve maîtresse servante directrice présidente fondatrice amie compagne""",
        "?": """agent auteur capitaine chef chercheur client collègue colonel consul détective
            docteur domestique élève employé enfant guide ingénieur juge marin médecin membre
            ministre officier passager patient pilote professeur propriétaire secrétaire soldat abbé
            architecte avocat écrivain général journaliste maire marchand musicien peintre
            philosophe poète prêtre savant vieillard""",
    }),
    person_endings=("eur", "rice", "euse", "iste", "ien", "ienne", "ier", "ière", "ant", "aire"),
    labelled_nouns=word_set("annexe bâtiment catégorie classe groupe lot plan type vitamine zone"),
    defining=word_set("désigne désignent signifie"),
    locators=word_set("alinéa annexe article chapitre fig figure note page section tableau tome"),
    function_words=word_set(
        """ah aucun aucune autre autres bah bon c' ça ce ceci cela celle celles celui celui-ci
        celle-ci certains ces cet cette ceux chacun d' de des dont du eh elle elles en et eux hé
        hein hélas il ils j' je l' la le les leur lui mais me merci moi non nous o ô oh on où oui
        personne plusieurs pourquoi puis qu' que quel quelle quelqu'un qui quoi rien s' se si soit
        tous tout toute toutes tu un une uns voici voilà vous y -ce -il -elle -t -vous -je -on"""
    ),
    articles=word_set("un une le la les l' des du"),
    definite=word_set("le la l' les"),
    indefinite=word_set("un une des du"),
    demonstratives=word_set("ce cet cette ces"),
    proximal=word_set("ce cet cette présent présente présentes"),
    of=word_set("de du des d'"),
    transparent_nouns=word_set(
        """ensemble espèce foule genre groupe multitude nombre quantité série sorte type"""
    ),
    vague_nouns=word_set(
        """abord affaire besoin bord bout cas cause chose compte côté coup cours dernier doute effet
        égard exemple façon fait fin fois lieu manière mesure milieu moyen part peine peu place
        point propos question raison reste sorte sujet suite tort travers air bras conditions épaule
        esprit foi habitude intérieur jambe lèvre main oeil œil oreille pas regard tête visage voix
        yeux"""
    ),
    general_nouns=word_set(
        """action activité condition demande discours élément envie état idée intention méthode
        mieux mot objet observation occasion parole pensée possibilité problème proposition réponse
        résultat sentiment situation valeur"""
    ),
    particles=word_set(""),
    light_verbs=word_set("avoir donner être faire prendre tenir"),
    abilities=word_set("capacité droit possibilité pouvoir"),
    light_nouns=word_set(
        """accès appel attention besoin compte connaissance effet face influence objet part partie
        passage peur place possession recours rôle route soin"""
    ),
    preposition_nouns=word_set(
        """bord bout cause centre compagnie côté cours direction face faveur fond lieu milieu moyen
        pied présence proie propos raison rapport route sein sujet travers vue"""
    ),
    quantifiers=word_set("aucun aucune chaque tous tout toute toutes"),
    partitives=word_set("certain certaines certains plusieurs quelques"),
    privatives=word_set("adjoint ancien ancienne futur premier seul seule"),
    vague_adjectives=word_set(
        """actuel autre beau bon certain considérable dernier différent divers entier excellent
        fameux faible fort grand gros immense important jeune long magnifique mauvais meilleur
        même nécessaire nombreux nouveau pareil particulier pauvre petit possible précédent
        premier principal prochain propre quelconque quelque récent second seul simple suivant
        tel tout véritable vieux vrai"""
    ),
    examples=word_set("dont"),
    be="être",
    copulas=("est", "sont", "était", "étaient"),
    within="en",
    located="être situé en",
    include="inclure",
    do="faire",
    oblige="obliger",
    obliged="être tenu de",
    waivable=word_set("obliger tenir"),
    cause="causer",
    so="donc",
    means="par",
    has_party=("avoir pour partie", "a pour partie"),
    consecutives=word_set("donc"),
    loose_prepositions=word_set("comme de malgré sans sauf selon"),
    between=word_set("entre"),
    contractions=word_labels({"de": "d' du des", "à": "au aux"}),
    have=("avoir", "a"),
    objectless_verbs=word_set(
        "aller apparaître arriver dire écrier entrer falloir murmurer partir répondre tomber venir"
    ),
    imperatives=word_set(""),
    supplying=word_set("doter_de équiper_de munir_de"),
    placing_verbs=word_set(
        """amener appliquer conduire diviser donner faire jeter laisser mener mettre passer placer
        porter poser ramener rendre tenir tirer"""
    ),
    agent_preposition="par",
    reflexives=word_set("se s'"),
    relatives=word_set("qui que qu' lequel laquelle lesquels lesquelles"),
    negators=word_set("ne n' pas jamais point guère nullement aucunement ni"),
    negative_words=word_set("aucun aucune nul nulle personne rien"),
    not_negating=word_set("seulement moins"),
    no_longer=word_set("plus"),
    without=word_set("sans"),
    negative_verbs=word_set("refuser cesser oublier négliger omettre renoncer éviter faillir"),
    denying_verbs=word_set("contester démentir nier"),
    alternatives=word_set("ou"),
    modals=word_labels({
        "possible": """pouvoir peut-être probablement sembler paraître essayer tenter chercher
            vouloir espérer souhaiter permettre autoriser risquer""",
        "required": "devoir falloir obliger exiger ordonner",
        "future": "aller prévoir compter proposer promettre envisager décider résoudre",
        "reported": "dire croire prétendre affirmer penser supposer",
    }),
    factual_verbs=word_set(
        """commencer continuer finir réussir parvenir venir mettre faire laisser voir entendre
        savoir montrer démontrer révéler confirmer constater apprendre découvrir prouver"""
    ),
    speech_verbs=word_set(
        """ajouter crier déclarer demander dire écrier murmurer observer penser répéter répliquer
        répondre reprendre riposter"""
    ),
    object_control=word_set(
        """aider autoriser charger encourager entendre faire forcer inviter laisser obliger prier
        voir"""
    ),
    participle_marks=word_set("en après"),
    prepositional_participles=word_set("concernant compris étant moyennant suivant"),
    conditions=word_set("si s' pourvu"),
    clause_marks=word_labels({
        "condition": "si s' pourvu",
        "time": "quand lorsque lorsqu' pendant avant après dès durant",
        "cause": "parce puisque puisqu' car grâce_à",
        "concession": "quoique malgré",
        "purpose": "afin",
        "location": "où",
    }),
    directions=word_set("à au aux avec pour"),
    locating=word_set("chez dans pour sur"),
    place_prepositions=word_set("à au aux dans en sur chez près_de"),
    discourse_adverbs=word_set(
        """ailleurs ainsi alors aussi cependant donc enfin ensuite néanmoins or pourtant puis
        toutefois"""
    ),
    pronouns=word_labels({"m": "il", "f": "elle", "p": "ils elles"}),
    speaker_pronouns=word_set("je j'"),
    group_pronouns=word_set("nous notre nos"),
    reader_pronouns=word_set("vous tu"),
    reader="lecteur",
    impersonal_verbs=word_set(
        "falloir agir sembler paraître pleuvoir neiger suffire convenir importer exister valoir"
    ),
    possessive="",
    anaphoric_nouns=word_set(
        """agence association banque comité commission compagnie conseil décret directive entreprise
        fleuve fondation île institut loi ministère organisation pays province règlement société
        traité université village ville"""
    ),
    firms=word_set("compagnie entreprise groupe sa sarl sas société"),
    legal_forms=ENGLISH.legal_forms | word_set("sarl sas"),
    life_verbs=word_set("né née épousé"),
    place_verbs=word_set("basé basée mort morte né née situé située"),
    genres=word_set("article document étude guide livre manuel ouvrage rapport"),
    agreements=word_set("accord avenant bail conditions contrat convention"),
    number_words={word: value for value, word in enumerate(_SMALL_NUMBERS.split())}
    | {word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)}
    | {"une": 1, "vingts": 20},
    scales={"cent": 100, "cents": 100, "mille": 10**3, "million": 10**6, "millions": 10**6}
    | {"milliard": 10**9, "milliards": 10**9},
    approximations=word_set(
        "au_moins au_plus environ jusqu'à moins_de plus_de près_de presque quelque seulement"
    ),
    units=UNIT_SYMBOLS | word_set(
        """€ centime degré dollar euro franc gramme hectare kilo kilomètre lieue litre livre
        mégawatt mètre mille pied pouce seconde tonne"""
    ),
    months={month: number for number, month in enumerate(_MONTHS.split(), 1)},
    time_nouns=word_set(
        """an année après-midi aujourd'hui automne demain époque heure hier hiver instant jour
        journée lendemain matin matinée midi minuit minute mois moment nuit printemps semaine
        siècle soir soirée temps veille lundi mardi mercredi jeudi vendredi samedi dimanche"""
    ),
    recurring=word_set("chaque tous toutes annuellement mensuellement quotidiennement"),
    range_starts=word_set("depuis dès après entre"),
    range_ends=word_set("jusqu jusque avant"),
)  # fmt: skip
