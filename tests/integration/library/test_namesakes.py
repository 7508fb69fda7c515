from ayextractor import api


def test_equal_names_are_told_apart_in_a_context_and_in_exports(tmp_path):
    library = api.Library(tmp_path / "library")
    for year, number in (("2023", 180), ("2024", 240)):
        (tmp_path / year).mkdir()
        file = tmp_path / year / "fleet.txt"
        file.write_text(f"The ferry Kittiwake carries {number} passengers.", encoding="utf-8")
        library.add(file)
    question = "How many passengers does the Kittiwake carry?"
    tables = api.Tables(library.path)
    library.export(tmp_path, "csv")
    tables.export(tables.define([question]), tmp_path / "table.csv")
    written = [(tmp_path / f"{n}.csv").read_text("utf-8") for n in ("claims", "entities", "table")]
    for text in (api.context(question, library.path).assembled_text, *written):
        assert "2023/fleet.txt" in text and "2024/fleet.txt" in text
        assert text.count("/fleet.txt") == text.count("fleet.txt")
