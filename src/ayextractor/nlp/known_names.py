"""Common given names and well-known places, as folded words."""

from ayextractor.nlp.lexicon import word_labels, word_set

GIVEN_NAMES = word_labels({
    "m": """aaron abdul abraham adam adrian ahmed alain alan albert alberto alexander alexandre
        alfred ali amit andre andreas andrew anthony antoine antonio arjun arthur auguste barack
        ben benjamin bernard bill bob brian bruce bruno carl carlos charles chris christian
        christophe christopher daniel dave david dennis dick diego dmitri donald douglas edgar
        edmund edward edwin emile emmanuel eric erik ernest etienne eugene felix fernando francis
        francisco francois frank franklin franz fred frederic frederick friedrich gabriel gary
        george georges gerald giovanni giuseppe gordon graham gregory guillaume gustave hans harold
        harry hassan heinrich henri henrik henry herbert hiroshi howard hugh hugo ian ibrahim igor
        isaac ivan jack jacob jacques james jason javier jean jeff jeffrey jeremy jim jimmy joe
        johan johann john jonas jonathan jorge jose joseph joshua juan jules julian julien karl
        keith kenji kenneth kevin klaus kwame larry lars laurent lawrence leo leon leonard louis
        luc luca ludwig luis luke manuel marc marcel marco marcus mario mark martin matthew maurice
        michael michel miguel mike mikhail mohammed muhammad nathan neil nicholas nicolas norman
        olaf oliver olivier omar oscar otto pablo paolo patrick paul pedro percy peter philip
        philippe pierre rafael rahul raj ralph raymond rene ricardo richard robert roberto roger
        ronald ryan samuel scott sean sebastian sergei silas simon stefan stephen steve steven sven
        theodore thomas tim timothy tom tomas tomasz tony victor vincent vladimir walt walter
        wilhelm will william winston wolfgang yusuf yves""",
    "f": """ada agnes aisha alexandra alice amanda amara amelia amy ana angela anita ann anna anne
        astrid barbara beatrice betty brigitte camille carmen carol caroline
        catherine cecile celine charlotte chloe christina christine claire clara claudia daniela
        deborah diana diane dorothy edith eleanor elena elisabeth elise eliza elizabeth ellen emily
        emma esther eva fanny fatima fiona florence frances francoise grace greta hannah harriet
        helen helena helene hillary ines ingrid irene irina isabel isabella isabelle jacqueline
        jane janet jeanne jennifer jessica joan joanna josephine judith julia julie karen kate
        katherine laura leila lena linda lisa louise lucia lucie lucy lydia madeleine margaret
        marguerite maria marie marta martha mary maya michelle miriam monica monique nadia nancy
        naomi natalia natalie nathalie nicole nina nora olga olivia patricia priya rachel rebecca
        rosa rosalind rose ruth sally sandra sara sarah simone sofia sophia sophie stephanie susan
        suzanne sylvia sylvie teresa therese ursula victoria virginia yuki zoe""",
})  # fmt: skip
"""To "m" or "f"."""

COUNTRIES = word_set(
    """afghanistan africa albania algeria angola antarctica argentina armenia asia australia austria
    bangladesh belarus belgium bolivia bosnia brazil britain bulgaria burma cambodia cameroon canada
    chile china colombia congo croatia cuba cyprus denmark ecuador egypt england estonia ethiopia
    europe finland france germany ghana greece greenland guatemala guinea haiti holland hungary
    iceland india indonesia iran iraq ireland israel italy jamaica japan kazakhstan kenya korea
    kuwait latvia lebanon libya lithuania luxembourg madagascar malaysia mali malta mexico mongolia
    morocco mozambique nepal netherlands new_zealand nicaragua niger nigeria norway pakistan panama
    paraguay persia peru philippines poland portugal prussia qatar romania russia rwanda
    saudi_arabia scotland senegal serbia siberia singapore slovakia slovenia somalia spain sri_lanka
    sudan sweden switzerland syria taiwan tanzania thailand tunisia turkey uganda ukraine
    united_kingdom united_states uruguay venezuela vietnam wales yemen zambia zimbabwe america"""
)
"""With the continents."""

PLACES = COUNTRIES | word_set(
    """alabama alaska arizona arkansas california colorado connecticut dakota delaware florida
    hawaii idaho illinois indiana iowa kansas kentucky louisiana maine maryland massachusetts
    michigan minnesota mississippi missouri montana nebraska nevada ohio oklahoma ontario oregon
    pennsylvania quebec tennessee texas utah vermont wisconsin wyoming

    amsterdam athens atlanta baghdad baltimore bangkok barcelona beijing beirut belfast berlin
    birmingham bombay bordeaux boston bristol brussels budapest buenos_aires cairo calcutta
    cambridge chicago constantinople copenhagen delhi detroit dubai dublin edinburgh frankfurt
    geneva glasgow hamburg helsinki hong_kong istanbul jakarta jerusalem lagos leeds lille lisbon
    liverpool london los_angeles lyon madrid manchester manila marseille melbourne miami milan
    montreal moscow mumbai munich nairobi nantes naples new_york oslo ottawa oxford paris
    philadelphia prague rome rotterdam san_francisco seattle seoul shanghai stockholm strasbourg
    tehran tokyo toronto toulouse tunis vancouver venice vienna warsaw zurich

    afrique algerie allemagne amerique angleterre asie australie autriche belgique bresil bruxelles
    chine danemark ecosse egypte espagne etats_unis geneve grece hollande inde irlande
    italie japon lisbonne londres maroc mexique moscou norvege pays_bas perou pologne
    royaume_uni russie suede suisse tunisie turquie venise vienne"""
)
"""Places whose names are seldom anything else."""
