"""Model-labelled pairs of names in context. The first two marks of a text are its pair."""

ALIASES = """
The [World Health Organization|o] ([WHO|o]) issued new guidance on malaria.
The [General Data Protection Regulation|d] ([GDPR|d]) protects personal data.
Doctors often miss [heart failure] ([HF|t]) in older patients.
The [Federal Aviation Administration|o] ([FAA|o]) certifies aircraft.
A [magnetic resonance imaging] ([MRI|t]) scan showed the lesion.
The [Department of Transportation|o] ([DOT|o]) funds highways.
[International Business Machines|o] built mainframes. Today [IBM|o] sells cloud services.
The [European Union|o] adopted the law. Exporters criticised the [EU|o].
The [United Nations|o] sent observers. The rebels distrust the [UN|o].
She moved to the [United Kingdom|l]. Her parents never visited the [UK|l].
The [United States|l] raised tariffs. Farmers in the [U.S.|l] protested.
He studied at the [Massachusetts Institute of Technology|o]. Later [MIT|o] hired him.
The [Food and Drug Administration|o] reviewed the trial. In May the [FDA|o] approved it.
Hospitals now use [artificial intelligence]. Critics say that [AI|t] repeats old errors.
The [European Central Bank|o] cut rates. Markets had expected the [ECB|o] to wait.
The [International Monetary Fund|o] lent the money. Greece repaid the [IMF|o].
Banks fear the [U.K.|l]. Some have already left the [UK|l].
[Marie Curie|p] discovered radium. In 1911 [Curie|p] won a second prize.
[Charles Darwin|p] sailed in 1831. On the voyage [Darwin|p] collected finches.
[Angela Merkel|p] led the talks. At midnight [Merkel|p] proposed a compromise.
[Ludwig van Beethoven|p] wrote nine symphonies. By then [Beethoven|p] was deaf.
[Charles de Gaulle|p] returned in 1958. The army trusted [de Gaulle|p].
[Amara Okafor|p] runs the clinic. Last year [Okafor|p] hired two nurses.
[John F. Kennedy|p] spoke in Berlin. The crowd cheered [John Kennedy|p].
[Alan Turing|p] defined computability. The paper names [A. Turing|p] as its author.
[Oliver Marsh|p] kept the shop. Every morning [Oliver|p] swept the floor.
[Martin Luther King Jr.|p] led the march. The police arrested [Martin Luther King|p] twice.
[Silas Thorne|p] owned the mill. The workers feared [Mr. Thorne|p].
[Dr. Chen|p] led the trial. In her report [Chen|p] urged caution.
[Priya Nair|p] founded the firm. The board thanked [Ms. Nair|p].
[Captain Hardy|p] gave the order. Then [Hardy|p] went below.
[President Lincoln|p] signed the act. Historians admire [Abraham Lincoln|p].
[Professor Higgins|p] teaches phonetics. Students like [Prof. Higgins|p].
[Sir Isaac Newton|p] ran the mint. Forgers hated [Newton|p].
[Queen Victoria|p] opened the hall. The crowd cheered as [Victoria|p] spoke.
[King Henry VIII|p] broke with Rome. The pope condemned [Henry VIII|p].
Everyone loved [old Barnaby|p]. At Christmas [Barnaby|p] gave a ball.
[Miss Halloway|p] taught music. The children adored [Edith Halloway|p].
[Acme Corporation|o] makes anvils. Last year [Acme|o] doubled its sales.
[Globex Corp.|o] bought the plant. The union sued [Globex Corporation|o].
[Siemens AG|o] builds trains. The city chose [Siemens|o].
The [Boeing Company|o] designs aircraft. The airline blamed [Boeing|o].
[Helix Robotics|o] raised new capital. Investors expect [Helix|o] to grow.
[Norland Holdings Ltd|o] owns the port. The state fined [Norland|o].
[Procter & Gamble|o] sells soap. Retailers depend on [Procter and Gamble|o].
The [regulator] opened an inquiry. Other [regulators] followed the case.
This [battery] holds more charge. Older [batteries] lose capacity.
The [flight control computer] sends commands. Both [flight control computers] need an update.
One [GPU|t] trains the model. The cluster has many [GPUs|t].
The [analysis] confirmed the trend. Later [analyses] found an error.
The [data set] covers ten years. We cleaned the [dataset].
The [UN R155|d] covers vehicle security. Carmakers must follow [R155|d].
The team met in [São Paulo|l]. Two members live in [Sao Paulo|l].
[Hewlett-Packard|o] sold printers. Dealers preferred [Hewlett Packard|o].
"""

LOOK_ALIKES = """
[UN R155|d] covers security, while [UN R156|d] covers updates.
[R155|d] covers security, while [R156|d] covers updates.
The firm follows [ISO 9001|d]. It ignores [ISO 14001|d].
Auditors use [ISO 27001|d]. Engineers read [ISO 27002|d].
The [Boeing 737|t] flies short routes. The [Boeing 747|t] flies long ones.
[Apollo 11|t] reached the Moon. [Apollo 13|t] turned back.
We dropped [Python 2|t]. The code needs [Python 3|t].
The server runs [TLS 1.2|t]. No server runs [TLS 12|t].
[Type 1 diabetes] starts in childhood. Obesity causes [type 2 diabetes].
Carrots contain [vitamin A]. Lemons contain [vitamin C].
[Hepatitis B|t] has a vaccine. [Hepatitis C|t] has a cure.
[World War I|d] ended in 1918. [World War II|d] ended in 1945.
The kernel uses [C++|t]. The tools use [C#|t].
[Henry IV|p] took the crown. [Henry V|p] invaded France.
[Louis XIV|p] built Versailles. [Louis XVI|p] lost it.
[Elizabeth I|p] never married. [Elizabeth II|p] married a prince.
[King George III|p] lost the colonies. [King George IV|p] built a pavilion.
[Pope John Paul I|p] died suddenly. [Pope John Paul II|p] succeeded him.
[Mr. Bennet|p] read in the library. [Mrs. Bennet|p] complained about him.
[Mrs. Dalton|p] danced all night. Old [Dalton|p] paid the fiddler.
[Mrs. Harker|p] laid the table. [Bob Harker|p] carved the goose.
[Mr. Curie|p] taught physics. [Marie Curie|p] studied radium.
[Miss Brandon|p] played the piano. [Mrs. Brandon|p] watched her daughter.
[Lord Ashby|p] sold the estate. [Lady Ashby|p] never forgave him.
[Mrs. John Dashwood|p] disliked the plan. [John Dashwood|p] gave way to her.
[Lady Macbeth|p] planned the murder. [Macbeth|p] killed the king.
[Marie Curie|p] studied radium. [Pierre Curie|p] studied crystals.
[John Adams|p] was the father. [John Quincy Adams|p] was the son.
[George W. Bush|p] won in 2000. [George H. W. Bush|p] won in 1988.
[Robert Downey Jr.|p] acts in films. [Robert Downey Sr.|p] directed them.
[Emily Brontë|p] wrote one novel. [Charlotte Brontë|p] wrote four.
[Wright|p] signed the letter. Both [Orville Wright|p] and [Wilbur Wright|p] denied it.
The [Harkers|p] lived in Camden. Only [Harker|p] himself had work.
[Venus Williams|p] won the final. [Serena Williams|p] lost it.
[Peter Johnson|p] wrote the report. [Peter Johnston|p] checked it.
[North Korea|l] tested a missile. [South Korea|l] protested.
[North Dakota|l] produces oil. [South Dakota|l] produces corn.
[West Virginia|l] mines coal. [Virginia|l] builds ships.
She flew to [New York|l]. He took a train to [York|l].
He lives in [Austria|l]. She lives in [Australia|l].
The river crosses [Niger|l]. It reaches the sea in [Nigeria|l].
They sailed to [Papua New Guinea|l]. They never saw [Guinea|l].
[George Washington|p] led the army. Congress now meets in [Washington|l].
[Jack London|p] wrote about wolves. His publisher lived in [London|l].
[Oxford University|o] admitted her. She rented a flat in [Oxford|l].
[General Motors|o] makes cars. [General Electric|o] makes turbines.
[Acme Inc.|o] owns the patent. It licenses [Acme GmbH|o].
The [European Commission|o] drafts laws. The [European Council|o] sets priorities.
The [WTO|o] settles disputes. The [World Health Organization|o] fights disease.
The [ACA|o] met the [American Chess Association|o] and the [Asian Cricket Association|o].
Salt causes [hypertension]. Blood loss causes [hypotension].
They travelled to [Turkey|l]. The cook roasted a [turkey].
The clinic treats [AIDS|t]. Its teachers use [aids].
The site serves [HTTPS|t]. It refuses [HTTP|t].
"""
