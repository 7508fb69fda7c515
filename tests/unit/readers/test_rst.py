from tests.documents import document, outline, texts

GUIDE = """\
Gauges
======

:Author: Ana Roos

.. toctree::
   :maxdepth: 2

   install

Use :class:`~tides.Gauge`, as :ref:`the manual <manual>` says, on |quay|. [#]_

.. |quay| replace:: the north quay
.. a comment

Care
----

.. warning:: Sensors freeze
   in January.

.. unheard-of:: Brine
   :colour: grey

   It eats the seals.

.. code-block:: python
   :caption: Reading

   gauge.read()

3. Rinse it.

.. list-table::

   * - Gauge
     - Depth
   * - North
     - 12

.. [#] Since 2019.
"""


def test_the_words_come_without_markup_whatever_the_directive():
    result = document(GUIDE, "a.rst")
    assert outline(result) == [(1, "Gauges"), (2, "Care")]
    assert texts(result)[1:-1] == [
        "Author: Ana Roos",
        "Use Gauge, as the manual says, on the north quay.",
        "Since 2019.",
        "Care",
        "Warning: Sensors freeze in January.",
        "Brine",
        "It eats the seals.",
        "gauge.read()",
        "3. Rinse it.",
    ]
    assert "| North | 12 |" in result.enriched_text


def test_it_is_known_under_a_text_files_name():
    assert document(GUIDE, "a.rst.txt") == document(GUIDE, "a.rst")


def test_a_table_that_cannot_be_parsed_keeps_its_words():
    assert "Kelby" in document("=== ===\nKelby Oxlow\n=== ===\n", "a.rst").enriched_text


def test_no_directive_reads_a_file(tmp_path):
    (secret := tmp_path / "secret").write_text("hunter2,hunter2")
    reaching = [
        f"include:: {secret}",
        f"literalinclude:: {secret}",
        f"raw:: html\n   :file: {secret}",
        f"csv-table::\n   :file: {secret}",
        f"csv-table::\n   :url: {secret.as_uri()}",
        f"image:: {secret}\n   :loading: embed",
    ]
    result = document("".join(f"Tides.\n\n.. {line}\n\n" for line in reaching), "a.rst")
    assert "hunter2" not in result.enriched_text
    assert texts(result).count("Tides.") == len(reaching)


def test_substitutions_do_not_multiply_each_other():
    nested = "".join(f".. |a{n}| replace:: {f'|a{n + 1}| ' * 10}\n" for n in range(4))
    assert len(document(f"{nested}.. |a4| replace:: x\n\n|a0|\n", "a.rst").enriched_text) < 100
