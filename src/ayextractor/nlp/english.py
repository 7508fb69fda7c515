"""English words that the rules rely on."""

from ayextractor.nlp.lexicon import UNIT_SYMBOLS, Lexicon, word_labels, word_set

_MONTHS = "january february march april may june july august september october november december"
_SMALL_NUMBERS = """zero one two three four five six seven eight nine ten eleven twelve thirteen
    fourteen fifteen sixteen seventeen eighteen nineteen twenty"""
_TENS = "thirty forty fifty sixty seventy eighty ninety"

ENGLISH = Lexicon(
    code="en",
    uses_ud=False,
    head_initial=False,
    abbreviations=word_set(
        """Mr. Mrs. Ms. Dr. Prof. Rev. Gen. Gov. Sen. Rep. Capt. Col. Lt. Sgt. St. Mt. Inc. Fig.
        Figs. Eq. Nos. Vol. Sec. Art. U.S.C. Fed. Bankr. Civ. Crim. Evid. Cir. Supp. al. approx.
        vs."""
    ),
    clause_openers=word_set(
        """but he her his however i it its my nor now our she so their then there therefore these
        they this thus we yet you"""
    ),
    titles=word_labels({
        "m": """mr mister sir lord king prince duke earl baron count emperor pope father brother
            uncle master monsieur herr don sheikh sultan""",
        "f": """mrs ms miss madam madame dame lady queen princess duchess countess baroness
            empress mother sister aunt mistress""",
        "?": """dr doctor prof professor capt captain col colonel gen lt lieutenant sgt sergeant
            admiral president senator sen rep governor gov judge rev reverend bishop mayor
            chancellor inspector""",
    }),
    name_links=word_set("of for on"),
    name_particles=word_set("de du da di del della van von der den bin ibn al el la le &"),
    noun_types=word_labels({
        "organization": """academy administration agency airlines army association authority bank
            board bureau church club co college commission committee company congress corp
            corporation council court department federation firm foundation gmbh government group
            hospital inc institute institution laboratory labs league llc ltd manufacturer ministry
            navy office organisation organization parliament party plc railway school senate society
            team trust union university associates consulting engineering holdings industries
            logistics marine motors network partners shipping technologies ventures""",
        "location": """avenue bay bridge cape city coast country county creek desert district gulf
            harbor harbour hill island islands isle kingdom lake mount mountain mountains ocean park
            port province region republic river road sea square strait street town valley
            village""",
        "document": """act agreement book bulletin charter code constitution convention directive
            document guide guidelines handbook journal law licence license manual regulation
            regulations report statute treaty addendum amendment contract deed lease memorandum
            notice policy proposal specification terms""",
        "technology": """aircraft airplane algorithm api app application cli computer database
            device engine framework library machine platform protocol sdk sensor server software
            tool ferry ship vessel""",
        "event": """accident battle championship christmas conference crisis cup easter election
            festival games olympics revolution summit war""",
    }),
    person_nouns=word_labels({
        "m": """man gentleman boy father son brother husband uncle nephew grandfather grandson king
            prince lord master fellow lad chairman spokesman""",
        "f": """woman lady girl mother daughter sister wife aunt niece grandmother granddaughter
            queen princess widow mistress maid chairwoman spokeswoman actress""",
        "?": """adult apprentice assistant author captain ceo chair chief child clerk colleague
            cousin customer deputy director doctor employee employer engineer founder friend guest
            heir leader manager mate member minister nurse officer owner parent participant partner
            patient people person physician pilot predecessor president researcher sailor scientist
            secretary servant soldier student successor teacher trustee user visitor worker writer
            buyer client consultant contractor lender lessee lessor licensee licensor provider
            seller supplier vendor actor analyst anthropologist architect artist biologist chemist
            coach composer designer diplomat driver economist editor entrepreneur executive
            footballer historian inventor journalist lawyer mathematician musician novelist painter
            philosopher physicist player poet politician producer professor rapper singer songwriter
            treasurer activist administrator agent applicant athlete attorney auditor businessman
            candidate citizen commander creditor critic debtor judge landlord merchant monk priest
            surgeon technician tenant veteran warden executor guardian housekeeper steward patron
            neighbour neighbor companion""",
    }),
    person_endings=("er", "or", "ist", "ian", "man", "ant", "ent", "ee", "ess", "ive", "ary"),
    labelled_nouns=word_set(
        """annex appendix arm assay berth block building category class exhibit form gate grade
        group hepatitis house level line lot model option part phase pier plan room schedule series
        site station team terminal tier type unit vitamin ward wing zone"""
    ),
    defining=word_set("mean means refer_to refers_to shall_mean be_defined_as"),
    locators=word_set(
        """annex appendix chapter eq equation fig figs figure figures footnote item line note page
        pages paragraph paragraphs section sections step table tables vol volume"""
    ),
    function_words=word_set(
        """a ah all whilst an and any anybody anyone anything both but each either else eh etc
        everybody everyone everything few ha he hello her here him his how i if it its many me more
        most much my nay neither no no. nobody none nor not nothing now o oh ok one ones other
        others our please several she so some somebody someone something such that the thee their
        them then there these they thine this those thou thy tis 'tis twas 'twas us we well what
        when where whereas whereat whereby wherein whereupon which who why ye yes yet you your al
        al. et e.g. i.e. a.d. b.c."""
    ),
    articles=word_set("a an the"),
    definite=word_set("the"),
    indefinite=word_set("a an"),
    demonstratives=word_set("this these that those"),
    proximal=word_set("this these"),
    of=word_set("of"),
    transparent_nouns=word_set(
        """amount array bunch collection couple deal form group handful host kind lot multitude
        myriad number pair piece plenty plethora range series set sort type variety wealth"""
    ),
    vague_nouns=word_set(
        """addition account behalf bit case course deal end example extent fact following front
        instance kind latter former least lot manner matter mean means midst name order part place
        point presence purpose regard respect rest sake scratch side sort spite stuff term thing
        total turn way while whole arm aspect back breath ear eye face factor finger foot hair hand
        head leg lip shoulder voice ability advance chapter default detail difficulty figure general
        need opportunity paragraph parallel particular scale section sense"""
    ),
    general_nouns=word_set(
        """action activity amount answer approach area basis benefit box category challenge change
        choice code column component condition content context copy cost criterion data effect
        element event experience feature field finding format function idea image impact
        implementation importance indication info information input inside insight intention issue
        item level limit method object occasion option output outside phenomenon possibility
        potential problem ability capacity concept insight need opportunity procedure process
        provision question reason requirement result return role situation size source state status
        step subject task technique value version view work"""
    ),
    particles=word_set("ahead apart away back forward together"),
    light_verbs=word_set("be do get give have hold keep make play take"),
    abilities=word_set("ability authority capacity opportunity option potential power right"),
    light_nouns=word_set(
        """access account advantage attention care charge control effect hold home impact influence
        interest look notice part place possession responsibility rise role sight support use"""
    ),
    preposition_nouns=word_set(
        """accordance addition behalf board case charge collaboration combination compliance
        conjunction cooperation partnership favor favour front lieu line place regard relation
        respect response spite terms top"""
    ),
    quantifiers=word_set("all another each every neither no"),
    partitives=word_set("certain few half many most much several some"),
    privatives=word_set(
        "acting alleged deputy first former future only outgoing potential sole vice"
    ),
    vague_adjectives=word_set(
        """above actual additional aforementioned certain corresponding countless dear different
        entire following foregoing given many mere much multiple numerous overall own particular
        relevant respective said several sheer specific such various very whole"""
    ),
    examples=word_set("such_as including"),
    be="be",
    copulas=("is", "are", "was", "were"),
    within="in",
    located="be located in",
    include="include",
    do="do",
    oblige="oblige",
    obliged="be required to",
    waivable=word_set("have need obligate oblige require"),
    cause="cause",
    so="so",
    means="through",
    has_party=("have party", "has as a party"),
    consecutives=word_set("so therefore thus hence consequently"),
    loose_prepositions=word_set(
        """according_to based_on compared_to compared_with despite except given in_addition_to
        instead_of like of rather_than regardless_of than unlike without"""
    ),
    between=word_set("between"),
    contractions={},
    have=("have", "has"),
    objectless_verbs=word_set(
        """appear arrive be come cry die do exclaim fall go laugh let look reply say seem sit
        stand"""
    ),
    imperatives=word_set(
        """build check configure create deploy download enable filter install load monitor
        read report review run set share start store uninstall update upgrade upload use"""
    ),
    supplying=word_set("equip_with present_with provide_with supply_with"),
    placing_verbs=word_set(
        """add associate attach attribute base bring combine compare connect devote link cast
        convert divide fix give impose lay pile place put render set spend stick thrust transform
        translate turn"""
    ),
    agent_preposition="by",
    reflexives=word_set("himself herself itself themselves myself ourselves yourself"),
    relatives=word_set("who whom which that"),
    negators=word_set("not n't never neither nor cannot"),
    negative_words=word_set("no none nobody nothing neither nowhere"),
    not_negating=word_set("only just merely doubt sooner infrequently uncommonly"),
    no_longer=word_set("longer"),
    without=word_set("without"),
    negative_verbs=word_set("fail refuse decline neglect cease forget unable"),
    denying_verbs=word_set("deny dispute"),
    alternatives=word_set("or"),
    modals=word_labels({
        "possible": """can could may might maybe perhaps possibly probably likely seem appear try
            attempt able allow permit enable want wish hope seek endeavour endeavor struggle
            strive like offer apparently propose""",
        "required": "must shall should ought need require have obligate oblige order",
        "future": "will 'll wo plan intend expect promise aim go schedule agree decide",
        "conditional": "would 'd",
        "reported": "allegedly reportedly supposedly say believe think suppose allege report",
    }),
    factual_verbs=word_set(
        """begin start continue manage happen use come proceed help cause force make keep stop
        finish see hear find show demonstrate reveal confirm know prove discover note determine
        observe remember realize realise learn mean indicate"""
    ),
    speech_verbs=word_set(
        """add answer ask cry declare demand exclaim inquire interrupt murmur mutter observe remark
        repeat reply return say shout tell think whisper plead"""
    ),
    object_control=word_set(
        """advise allow ask authorize cause compel direct enable encourage expect force help
        instruct invite lead oblige order permit persuade prompt request require teach tell urge
        want"""
    ),
    participle_marks=word_set("after before by on since upon while without"),
    prepositional_participles=word_set(
        """according based compared concerning considering depending following given including
        regarding starting using"""
    ),
    conditions=word_set("if unless whether provided lest suppose assuming"),
    clause_marks=word_labels({
        "condition": "if unless provided",
        "time": "when whenever while before after until till during once",
        "cause": "because because_of due_to owing_to thanks_to",
        "concession": "although though despite",
        "location": "where",
    }),
    directions=word_set("for from to with"),
    locating=word_set("about across against among at between by for from in near on within"),
    place_prepositions=word_set("in at near inside within on across throughout outside"),
    discourse_adverbs=word_set(
        """accordingly additionally anyway besides consequently finally furthermore hence
        however indeed instead likewise meanwhile moreover nevertheless nonetheless otherwise
        overall similarly so therefore thus too well yet how why when where"""
    ),
    pronouns=word_labels(
        {"m": "he him his", "f": "she her", "n": "it its", "p": "they them their"}
    ),
    speaker_pronouns=word_set("i me my"),
    group_pronouns=word_set("we us our"),
    reader_pronouns=word_set("you your"),
    reader="reader",
    impersonal_verbs=word_set("seem appear happen rain snow matter follow turn take"),
    possessive="'s",
    anaphoric_nouns=word_set(
        """act agency association bank board city commission committee company corporation council
        country department directive firm foundation institute island ministry organisation
        organization province regulation river town treaty university village airport album band
        club film hospital magazine museum novel school series song stadium team ship vessel"""
    ),
    firms=word_set("co company corp corporation firm gmbh group inc llc ltd plc"),
    legal_forms=word_set("corp gmbh inc llc llp ltd plc"),
    life_verbs=word_set("born divorced graduated married"),
    place_verbs=word_set("based born died grew headquartered lived lives located raised"),
    genres=word_set(
        "article book document essay guide handbook manual memo paper report study"
    ),
    agreements=word_set("addendum agreement amendment contract deed lease licence license terms"),
    number_words={word: value for value, word in enumerate(_SMALL_NUMBERS.split())}
    | {word: 10 * tens for tens, word in enumerate(_TENS.split(), 3)},
    scales={"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
    | {"bn": 10**9, "trillion": 10**12},
    approximations=word_set(
        """about almost approximately around at_least at_most fewer_than less_than more_than nearly
        only over roughly some under up_to"""
    ),
    units=UNIT_SYMBOLS | word_set(
        """acre byte cent degree dollar euro foot ft gallon gram hectare inch kilogram kilometer
        kilometre kilowatt knot lb liter litre megawatt meter metre mile millisecond mph penny pence
        percent point pound second shilling ton tonne volt watt yard"""
    ),
    months={month: number for number, month in enumerate(_MONTHS.split(), 1)},
    time_nouns=word_set(
        """afternoon autumn century day decade evening hour instant midnight minute moment month
        morning night noon o'clock summer time today tomorrow tonight week weekend winter year
        yesterday monday tuesday wednesday thursday friday saturday sunday"""
    ),
    recurring=word_set("every each annually daily hourly monthly quarterly weekly yearly"),
    range_starts=word_set("since from after between"),
    range_ends=word_set("until till before by through"),
)  # fmt: skip
