"""The rules that join the forms of one entity: normal form, acronyms, plurals and initials."""

from collections import defaultdict
from collections.abc import Mapping

from ayextractor.graph.forms import FormClusters, SurfaceForm, spelling
from ayextractor.graph.names import (
    Words,
    compact_key,
    has_honorific,
    initials_of,
    is_acronym,
    is_number,
    normal_words,
)
from ayextractor.graph.short_names import join_short_names
from ayextractor.nlp.words import singular

MIN_PERSONAL_INITIALS = 3


def cluster_forms(forms: list[SurfaceForm], acronyms: Mapping[str, str]) -> FormClusters:
    clusters = FormClusters(forms)
    expansions = {short: normal_words(long) for short, long in acronyms.items()}
    _join_normal_forms(clusters, expansions)
    _join_proper_plurals(clusters)
    for short, long in sorted(acronyms.items()):
        if spelling(short) in clusters and spelling(long) in clusters:
            clusters.join(spelling(short), spelling(long))
    _join_capitalised_nouns(clusters, expansions)
    join_short_names(clusters)
    _join_initials(clusters)
    return clusters


def _expanded(form: SurfaceForm, expansions: Mapping[str, Words]) -> Words:
    """A phrase with its defined acronyms written out: "HF patients", "heart failure patients"."""
    written = form.name.split()
    if len(written) == 1 or not any(word in expansions for word in written):
        return form.words
    return normal_words(" ".join(" ".join(expansions.get(word, [word])) for word in written))


def _noun_key(words: Words) -> str:
    return compact_key([singular(word) for word in words])


def _join_normal_forms(clusters: FormClusters, expansions: Mapping[str, Words]) -> None:
    first: dict[tuple[bool, str], str] = {}
    for form in clusters.forms:
        words = _expanded(form, expansions)
        if form.proper:
            keys = [compact_key(words)]
        else:
            lemma = normal_words(form.lemma)
            keys = [_noun_key(words), _noun_key(lemma if len(lemma) == len(words) else words)]
        for key in keys:
            clusters.join(form.name, first.setdefault((form.proper, key), form.name))


def _join_proper_plurals(clusters: FormClusters) -> None:
    """Join "GPUs" to "GPU". The plural of a person's name is a family or another name."""
    names = {form.words: form.name for form in clusters.forms if form.proper}
    surnames = {words[-1] for words in names if has_honorific(words)}
    for form in clusters.forms:
        if not (form.proper and form.name.endswith("s")):
            continue
        *front, last = form.words
        one = names.get((*front, last[:-1])) or names.get((*front, singular(last)))
        if one is None or last[:-1] in surnames:
            continue
        types = {clusters[one].entity_type, clusters[form.name].entity_type}
        if is_acronym(one) or not types & {"person", "location"}:
            clusters.join(form.name, one)


def _join_capitalised_nouns(clusters: FormClusters, expansions: Mapping[str, Words]) -> None:
    """Join "Heart Failure" to "heart failure", but not "Turkey" to "turkey" or "AIDS" to "aids"."""
    nouns = {_noun_key(_expanded(f, expansions)): f.name for f in clusters.forms if not f.proper}
    for form in clusters.forms:
        noun = nouns.get(_noun_key(_expanded(form, expansions))) if form.proper else None
        if noun is None:
            continue
        is_own_name = clusters[form.name].steady_type is not None or is_acronym(form.name)
        is_own_name = is_own_name or sum(mention.local for mention in form.mentions) > 1
        if len(form.words) > 1 or not is_own_name:
            clusters.join(form.name, noun)


def _join_initials(clusters: FormClusters) -> None:
    """Join an acronym that the text never defines to the one proper name that has its initials.

    Among common noun phrases, some have any given initials by chance.
    """
    spelled: defaultdict[str, list[SurfaceForm]] = defaultdict(list)
    for form in clusters.forms:
        if form.proper and not any(map(is_number, form.words)):
            for letters in initials_of(form.words):
                is_person = clusters[form.name].entity_type == "person"
                if letters not in form.words and (
                    len(letters) >= MIN_PERSONAL_INITIALS or not is_person
                ):
                    spelled[letters].append(form)
    for form in clusters.forms:
        group = clusters[form.name]
        # A plural acronym is no proper name: "EPs" does not stand for "Easter Promise".
        if all(is_acronym(own.name) for own in group.forms) and not form.name.endswith("s"):
            letters = "".join(filter(str.isalpha, form.name)).lower()
            fits = clusters.distinct(long.name for long in spelled.get(letters, []))
            # A tagger calls any acronym an organization, so only the type location rules a fit out.
            if len(fits) == 1 and (group.steady_type != "location" or fits[0].types["location"]):
                clusters.join(form.name, fits[0].forms[0].name)
