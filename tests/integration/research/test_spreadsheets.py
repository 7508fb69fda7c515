import openpyxl

from ayextractor import api

ROWS = 1500


def test_a_long_sheet_is_searched_and_added_up_without_a_graph(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Orders"
    sheet.append(["Order ID", "Region", "Status", "Amount (EUR)"])
    for n in range(ROWS):
        sheet.append([f"SO-{n + 7000}", ("North", "South", "East")[n % 3], "Shipped", n])
    book.save(tmp_path / "book.xlsx")
    library = api.Library(tmp_path / "library")

    added = library.add(tmp_path / "book.xlsx")
    (hit,) = library.search("SO-8234", k=1).hits
    total = api.ask("What is the total amount in the North?", tmp_path / "library")
    one = api.ask("What is the region of order SO-8234?", tmp_path / "library")

    assert (added.run_dir / "03_concepts/claims.jsonl").read_text("utf-8") == ""
    assert "SO-8234" in hit.text and hit.cells.startswith("Orders!A")
    assert total.short_answer == f"{sum(range(0, ROWS, 3)):,} EUR"
    assert (one.short_answer, one.citations[0].cells) == ("South", "Orders!A1236:B1236")
