from ayextractor.core.models import Mention
from ayextractor.nlp.coreference import Unresolved, resolve_from


def name(text, entity_type="organization", start=0):
    return Mention(
        name=text, entity_type=entity_type, proper=True, start=start, end=start + len(text)
    )


def reference(text, kind="definite_article"):
    return Unresolved(start=500, end=500 + len(text), text=text, kind=kind)


def test_the_one_name_that_fits_is_taken():
    found = [name("Ada Byrne", "person"), name("Skerrow University"), name("Norvik Ltd")]
    edit = resolve_from(reference("the company"), found)
    assert (edit.replacement, edit.source, edit.start) == ("Norvik Ltd", "rag_lookup", 500)


def test_two_forms_of_a_name_count_as_one():
    edit = resolve_from(reference("l’entreprise"), [name("Norvik SAS"), name("Groupe Norvik SAS")])
    assert edit.replacement == "Groupe Norvik SAS"


def test_two_names_that_fit_leave_it_unresolved():
    assert resolve_from(reference("the company"), [name("Norvik Ltd"), name("Calder Ltd")]) is None


def test_a_name_that_only_a_tagger_calls_a_firm_is_not_the_company():
    assert resolve_from(reference("the company"), [name("Safety Management System")]) is None


def test_a_name_that_comes_later_is_no_antecedent():
    assert resolve_from(reference("the bank"), [name("Norvik Bank", start=900)]) is None


def test_a_pronoun_is_never_resolved_by_search():
    assert resolve_from(reference("she", "pronoun"), [name("Ada Byrne", "person")]) is None
