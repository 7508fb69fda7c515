from datetime import date

import pytest

from ayextractor.readers.dates import date_of


@pytest.mark.parametrize(
    ("content", "text", "expected"),
    [
        ('<meta name="date" content="2021-03-04T10:00">', "Updated 1 May 2022", date(2021, 3, 4)),
        ("---\r\ndate: 'March 4, 2021'\r\n---\r\n", "", date(2021, 3, 4)),
        ("", "Minutes\nThursday, 4th March 2021\nAll were present.", date(2021, 3, 4)),
        ("", "First published in 1899 by the guild", date(1899, 1, 1)),
        ("", "The mill burnt down on 4 March 2021.", None),
        ("", "Date: 01/02/2024", None),
        ("", "Date: 30 February 2024", None),
        ("", "Issued 2500", None),
        ("", "Issued 2000 permits to anglers", None),
    ],
)
def test_a_document_is_dated_only_by_what_it_says_of_itself(content, text, expected):
    assert date_of(content.encode(), text) == expected
