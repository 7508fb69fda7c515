# Model-labelled. Under each question: the start of a file's name, then what a right short answer
# holds and what its quote holds, with | between alternatives. A file that is not listed lacks the
# answer, as does a template that leaves it to a cover page. `~` marks a cell that is arguable, and
# is not counted. The thresholds were chosen on `seen` alone.
seen:
  contracts:
    Which state's or country's law governs the contract?:
      open: [California, law of the State of California]
      subs: [California, California law applies]
    What is the cap on liability?:
      Bont: [General Cap|12 months, not exceed the General Cap|amounts paid or payable]
      CSA: [General Cap, General Cap Amount]
      open: ["50", not exceed $50]
      subs: ["500", limited to $500]
    How long does a party have to cure a material breach?:
      Bont: [30 days, fails to cure]
      CSA: [30 days, fails to cure]
    What interest is charged on late payments?:
      Bont: ["1.5", Late payments]
    Does the contract renew automatically?:
      Bont: ["yes", will renew]
      CSA: ["yes", automatically renew]
      subs: ["yes", renews automatically|automatically renewing]
    Can the contract be assigned without consent?:
      Bont: ["no|merger", may assign this]
      CSA: ["no|merger", may assign]
      Mutu: ["no|merger", may assign this]
      open: ["no|yes", assign this Agreement]
      priv: ~
      subs: ~
    Where does arbitration take place?:
      open: [San Francisco, Arbitration will happen]
    How much insurance must a party carry?: {}
    Is there a right to audit the other party's books?: {}
    Within what time is customer data deleted after termination?:
      Bont: [60 days, will delete Customer Data]
      CSA: [60 days, will delete Customer Content]
      Mutu: ~
      subs: ~
      open: ~
    Who pays taxes?:
      Bont: [Customer, Customer is responsible for any sales]
      CSA: [Customer, Customer is responsible for all duties|Fees and taxes]
      priv: [you, You will pay any tax]
    What uptime is promised?:
      Bont: ["99.9", "99.9"]
  records:
    On what date was the meeting held?:
      2023-02: [February 14, "February 14, 2023"]
      2023-05: [May 16, "May 16, 2023"]
      2023-08: [August 8, "August 8, 2023"]
      2023-10: [October 10, "October 10, 2023"]
      2023-11: [November 14, "November 14, 2023"]
      2024-01: [January 9, "January 9, 2024"]
    Who sent apologies?:
      2023-02: [Wafaa, Wafaa]
      2023-05: [Hou, Peixin Hou]
      2023-08: [Wafaa, Wafaa]
      2023-10: [Degen, Jakob Degen]
      2023-11: [Garcia, Eric Garcia]
      2024-01: [Shamrell, Nell Shamrell]
    When is the next meeting?:
      2023-02: ~
    Who was elected Vice-Chair?:
      2023-02: [Shamrell, elected Vice-Chair]
    What was the operating surplus?:
      2023-02: ["172,000", "172,000"]
      2023-05: ~
      2023-08: [149k|35k, 149k|35k]
      2023-10: [228k, 228k]
      2023-11: [24k, 24k]
      2024-01: [27K, 27K]
      annual: ["1.932", "1.932"]
    Did any director declare a conflict of interest?: {}
unseen:
  contracts:
    How much notice is needed to stop a renewal?:
      Bont: [30 days, non-renewal]
      CSA: ~
      subs: ~
    When are invoices due?:
      Bont: [30 days, due within 30 days]
      CSA: ~
    What is the minimum age of a user?:
      open: ["13", 13 years]
    Are fees refundable?:
      Bont: ["no|non-refundable", non-refundable]
      CSA: ["no|non-refundable", non-refundable]
      priv: ["no", will not refund]
      subs: ["yes|30 days", request a refund]
    Does the contract forbid soliciting the other party's employees?: {}
    What are the liquidated damages?: {}
    How long must a force majeure event last before a party may terminate?:
      Bont: ["15", 15 or more]
      CSA: ["30", 30 or more]
    May the provider use the customer's feedback?:
      Bont: ["yes", may use the feedback]
      CSA: ["yes", may use all Feedback]
      open: ["yes", free to act on feedback]
      subs: ["yes", permission to use them]
    What standard of care protects confidential information?:
      Bont: [reasonable|same precautions, reasonable standard of care]
      CSA: [reasonable|same protections, reasonable standard of care]
      Mutu: [reasonable|same protections, reasonable standard of care]
  records:
    At what time did the meeting adjourn?:
      2023-02: ["00:03", "00:03"]
      2023-05: ["22:14", "22:14"]
      2023-08: ["22:34", "22:34"]
      2023-10: ["22:59", "22:59"]
      2023-11: ["00:19", "00:19"]
      2024-01: ["00:03", "00:03"]
    Who was authorized to sign for the bank account?:
      2023-11: [Broom|Lenz, Abi Broom and Paul Lenz]
    Which firm was appointed as auditor?: {}
  science:
    How many participants or animals were studied?:
      al-d: ["1019", "1019"]
      ma-2: ["65", "65"]
      obi-: [Twenty-four|24, Twenty-four]
      przy: ["600", "600"]
      wewe: [five|5, five healthy]
    Who funded the study?:
      al-d: [Deanship|King Saud, for funding the study]
      ma-2: [Health Bureau, Health Bureau]
      przy: [Agency for Healthcare, Agency for Healthcare]
      wewe: ~
    Which software was used for the statistics?:
      ma-2: [SPSS, SPSS]
      obi-: [SPSS|Statistical Package, SPSS]
      przy: [SAS, SAS]
      wewe: [Prism, GraphPad]
    What is the trial registration number?:
      przy: [NCT01669473, NCT01669473]
      wewe: [NCT01534442, NCT01534442]
    Which ethics committee approved the study?:
      al-d: [College of Science|King Saud, Ethics Committee]
      obi-: [University Ethics, Ethics Committee]
      przy: [Illinois|review boards, review boards]
      wewe: [Capital Region|Scientific-Ethical, Ethical Committee]
    How many participants dropped out?: {}
    Was the study double-blind?: {}
