"""English and French verbs, by how much they matter in a story."""

from ayextractor.graph.name_words import word_set

DEEDS = word_set(
    """
    abandon accuse adopt arrest attack banish betray bury buy capture condemn conquer deceive defeat
    desert destroy discover dismiss drown escape forgive haunt harpoon hate hire imprison inherit
    kill love marry murder pardon punish pursue rescue rob seduce sell shoot sink slay stab steal
    threaten worship wound wreck build chase forge hunt invent own publish save
    abandonner accuser acheter aimer assassiner attaquer brûler chasser condamner délivrer détrôner
    détruire égorger empoisonner emprisonner enlever épouser éventrer fouetter haïr hériter pendre
    poursuivre racheter retrouver sauver trahir tuer vaincre vendre violer
    """
)
TURNS = word_set(
    """
    agree arrive become decide depart die embark find flee join land leave lose meet promise refuse
    resolve return sail visit wake win
    accepter arriver débarquer décider devenir embarquer enfuir gagner mourir partir perdre quitter
    refuser rencontrer résoudre revenir
    """
)
FEELINGS = word_set(
    """
    admire adore attract charm despise detest dislike distrust dread envy esteem fear frighten like
    offend pity please prefer respect suspect trust value
    admirer adorer craindre détester estimer mépriser plaire préférer redouter respecter soupçonner
    """
)
DEALINGS = word_set(
    """
    accept accompany advise assist attend avoid befriend belong blame bless bother comfort command
    conduct consult court curse dance defend dine employ endear engage entertain escort gratify
    guide help insult introduce invite kiss lend meet nurse obey pay persuade praise propose protect
    quarrel rebuke recognise recognize refuse reject reproach resemble scold serve slight succeed
    support talk teach visit warn welcome work write
    accepter accompagner accueillir aider appartenir avertir commander conduire conseiller consoler
    consulter conter diriger donner défendre embrasser engager escorter gouverner guider insulter
    inviter obéir protéger prêter reconnaître rejoindre remettre rencontrer ressembler servir
    soigner succéder surveiller visiter
    """
)
"""What one person does to another, and a reader remembers."""
JOURNEYS = word_set(
    """
    arrive board command cross depart dwell embark enter flee go grow inhabit land leave live lodge
    move quit reach remain remove rent reside return sail settle stay travel visit
    aborder aller arrêter arriver atteindre débarquer demeurer diriger élever embarquer enfuir
    entrer franchir gagner habiter naviguer partir prendre quitter relâcher rendre résider rester
    retourner revenir séjourner traverser vivre voyager
    """
)
"""What someone does with a place or a ship."""
GAINS = word_set(
    """
    bet command compose earn establish found govern keep lose obtain owe pay possess receive
    rent study teach win write
    commander écrire fonder gagner gouverner obtenir parier payer perdre posséder recevoir
    """
)
"""What someone does with a thing, and which says something of them."""
GESTURES = word_set(
    """
    add answer appear ask bend clap come cry exclaim eye gaze glance hear lean lift look mutter nod
    observe peep point raise remark reply rise say see shake sign sit smile stand stare stop
    tell tremble turn whisper
    ajouter apercevoir approcher asseoir baisser considérer crier demander dire écouter entendre
    lever regarder répondre reprendre retourner serrer tendre tourner voir
    """
)
HANDLING = word_set(
    """
    close draw enter get have hold open pass reach rub seize shut take touch wave
    atteindre avoir fermer ouvrir prendre saisir toucher traverser
    """
)
FLEETING = word_set(
    "advance approach catch glide grasp have lie seem touch avoir paraître sembler tenir"
)
