import pytest
from hypothesis import given
from hypothesis import strategies as st

from ayextractor.readers.tables import tables_in
from ayextractor.research.tables.computing import compute
from tests.documents import document

FILES = {
    "orders.csv": """Order,Order date,Customer,Region,Status,Insured,Quantity,Amount (EUR)
1001,2023-11-15,Marlow Foods,North,Shipped,yes,4,1250.50
1002,2024-02-03,Pell Marine,South,Cancelled,no,10,980
1003,2024-02-28,Rask Timber,North,Shipped,no,1,-300.25
1004,2024-03-04,Marlow Foods,East,Pending,yes,7,4870
1005,2024-03-21,Pell Marine,South,Shipped,no,2,
Total,,,,,,24,6800.25
""",
    "accounts.md": """# Wexcombe Dairies

(in thousands of euros)

| Item | 2022 | 2023 | 2024 |
|---|---|---|---|
| Revenue | 4,000 | 5,120 | 4,870 |
| Wages | (1,200) | (1,310) | (1,455) |
""",
    "navires.csv": """Navire;Port;Longueur (m);Prix;Mise à l'eau
Sterne;Brest;12,5;1.250,50;03/04/1998
Pétrel;Brest;9,75;98.000;25/12/2004
Fulmar;Sète;8,125;950,00;01/02/2011
""",
    "stock.csv": "Product,Site,Units in stock,Price\nSaw,East,40,9\nSaw,West,15,9\nAxe,East,2,7\n",
    "budget.csv": "Item,Q1,Q2,Q3,Total\nTravel,100,250,30,380\nRent,900,900,950,2750\n",
    "crew.csv": "Name,Job,Hired,Pay\nAna,Engineer,2019-03-01,7\nTom,Chief Engineer,2021-07-15,9\n",
    "mixed.csv": "Cargo,Weight,Loaded\nRope,5 kg,01/02/2024\nSlate,2 t,03/02/2024\n",
    "world.csv": "Area,People\nWorld,600\nNorth,100\nSouth,200\nEast,300\n",
    "staff by site.csv": "Site,Permanent,Temporary\nCorrin,12,3\nBexley,30,8\n",
    "costs.csv": "Item,Cost\nRope,10\nTar,25\nTotal stores,40\nWages,70\n",
}


def answer(name, question, **limits):
    result = document(FILES[name], name, **limits)
    (table,) = tables_in(result, result.blocks)
    return compute(question, table, name)


@pytest.mark.parametrize(
    ("name", "question", "short"),
    [
        ("orders.csv", "How many orders are there?", "5"),
        ("orders.csv", "how many orders were not shipped", "2"),
        ("orders.csv", "How many orders are insured?", "2"),
        ("orders.csv", "How many customers are there?", "3"),
        ("orders.csv", "Number of orders in the North or the East?", "3"),
        ("orders.csv", "How many orders were over €1,000?", "2"),
        ("orders.csv", "How many orders have a quantity between 2 and 7?", "3"),
        ("orders.csv", "What is the total amount?", "6,800.25 EUR"),
        ("orders.csv", "Sum of the amounts in February 2024", "679.75 EUR"),
        ("orders.csv", "What is the average quantity since 1 March 2024?", "4.5"),
        ("orders.csv", "What is the status of order 1004?", "Pending"),
        ("orders.csv", "Which orders did Pell Marine place?", "1002, 1005"),
        ("orders.csv", "Which order has the second highest amount?", "1001"),
        ("orders.csv", "Which customer spent the most?", "Marlow Foods"),
        ("orders.csv", "Which month had the most orders?", "February 2024, March 2024"),
        ("orders.csv", "What is the largest amount?", "4870 EUR"),
        ("orders.csv", "Which is the latest order?", "1005"),
        (
            "accounts.md",
            "What was the revenue of Wexcombe Dairies in 2024?",
            "4,870 thousand euros",
        ),
        ("accounts.md", "What were wages in 2022?", "-1,200 thousand euros"),
        ("accounts.md", "In which year was revenue highest?", "2023"),
        ("accounts.md", "How did revenue change from 2023 to 2024?", "down 250 thousand euros"),
        ("accounts.md", "By what percent did revenue grow between 2022 and 2023?", "up 28.0%"),
        ("navires.csv", "Combien de navires sont à Brest ?", "2"),
        ("navires.csv", "Quel navire a le prix le plus élevé ?", "Pétrel"),
        ("navires.csv", "Quelle est la longueur moyenne ?", "10.12 m"),
        ("navires.csv", "Quel est le port du Fulmar ?", "Sète"),
        ("navires.csv", "Is Sterne longer than Fulmar?", "Yes"),
        ("navires.csv", "Which is cheaper, Petrel or Fulmar?", "Fulmar"),
        ("mixed.csv", "How many rows are from 2024?", "2"),
        ("stock.csv", "How many saws are in stock?", "55"),
        ("budget.csv", "In which quarter is travel highest?", "Q2"),
        ("budget.csv", "What is the budget for rent?", "2750"),
        ("crew.csv", "Who was hired first?", "Ana"),
        ("orders.csv", "How many orders were canceled?", "1"),
        ("orders.csv", "count rows where Amount > 1000", "2"),
        ("orders.csv", "count rows where Quantity<=4", "3"),
        ("orders.csv", "count rows where Status != Shipped", "2"),
        ("orders.csv", "count rows where Region = North", "2"),
        ("world.csv", "Which area has the most people?", "East"),
    ],
)
def test_a_plain_question_is_computed(name, question, short):
    assert answer(name, question).short_answer == short


@pytest.mark.parametrize(
    ("name", "question"),
    [
        ("orders.csv", "How many orders were returned?"),
        ("orders.csv", "How many orders came from the West?"),
        ("orders.csv", "How many orders were over $1,000?"),
        ("orders.csv", "How many orders are pending or in the North?"),
        ("orders.csv", "What is the total amount by region?"),
        ("orders.csv", "What was the total amount in 2019?"),
        ("orders.csv", "What was the total amount last month?"),
        ("orders.csv", "What is the amount for Marlow Foods?"),
        ("orders.csv", "What percentage of orders were shipped?"),
        ("orders.csv", "Why was order 1002 cancelled?"),
        ("orders.csv", "How many lorries does Pell Marine own?"),
        ("accounts.md", "What was the revenue of Harlow Farms in 2024?"),
        ("accounts.md", "What was the net revenue in 2024?"),
        ("mixed.csv", "Which cargo has the highest weight?"),
        ("mixed.csv", "How many rows are from February 2024?"),
        ("staff by site.csv", "How many staff are there?"),
        ("crew.csv", "What is the total pay of the engineers?"),
        ("crew.csv", "Who is the oldest?"),
        ("accounts.md", "Who earns the most?"),
        ("crew.csv", "What is the pay in engineering?"),
        ("costs.csv", "What is the total cost?"),
    ],
)
def test_a_condition_that_cannot_be_applied_gives_no_answer(name, question):
    assert answer(name, question) is None


def test_the_sentence_says_what_was_computed_over_which_rows():
    found = answer("orders.csv", "What is the total amount in the South?")
    assert found.sentence == (
        "The sum of Amount (H2:H6) over the 1 row where Region is South is 980 EUR, "
        "leaving out 1 row without a value."
    )
    assert [each.quote.split(" | ")[0] for each in found.evidence] == ["| 1002"]


def test_a_document_that_was_cut_short_is_not_added_up():
    text = "| Boat | Dues |\n|---|---|\n" + "".join(f"| B{n} | {n} |\n" for n in range(300))
    result = document(text, "a.md", max_tokens=900, oversize="truncate")
    assert not any(compute("Total dues?", table) for table in tables_in(result, result.blocks))


@given(st.lists(st.tuples(st.sampled_from(["North", "South"]), st.integers(-40, 9)), min_size=2))
def test_a_filtered_sum_is_the_sum_of_those_rows(rows):
    lines = [f"Boat {n},{region},{dues}" for n, (region, dues) in enumerate([("North", 3), *rows])]
    result = document("\n".join(["Boat,Region,Dues", *lines]), "a.csv")
    found = compute("What are the total dues in the North?", tables_in(result, result.blocks)[0])
    total = 3 + sum(dues for region, dues in rows if region == "North")
    assert found.short_answer == f"{total:,}"


WORDS = (
    "how many which when who is the total average highest latest top 3 second more than not or and "
    "between from to over 2023 2024 March €5 orders amount quantity region North South Total "
    "revenue wages year month change difference percent insured"
).split()


@given(st.sampled_from(sorted(FILES)), st.lists(st.sampled_from(WORDS), max_size=7))
def test_any_question_gives_nothing_or_an_answer_with_its_rows(name, words):
    found = answer(name, " ".join(words))
    assert found is None or (found.short_answer and found.evidence)
