"""How often `search` finds the clause that a reviewer's abstract question is about.

Usage: python benchmarks/contract_review.py CONTRACTS

The questions in labels/contract_review.jsonl are model-labelled, on the topics of CUAD (Hendrycks
and others, 2021). Each contract is searched by itself. A right hit holds a label's words.
"""

import argparse
import shutil
from pathlib import Path

from in_memory import in_memory
from multihop_sets import KEPT, METHODS, read_lines

from ayextractor.nlp.words import words_of

LABELS = Path(__file__).parent / "labels" / "contract_review.jsonl"
FORMS = {
    "question alone": "{question}",
    "with instructions": 'Highlight the parts (if any) of this contract related to "{topic}" that '
    "should be reviewed by a lawyer. Details: {question}",
}


def holds(text: str, phrases: list[str]) -> bool:
    return any(" ".join(words_of(phrase)) in " ".join(words_of(text)) for phrase in phrases)


def folder_with(contract: Path) -> Path:
    files = KEPT / "contract_review" / contract.stem
    files.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(contract, files / contract.name)
    return files


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("contracts", type=Path, help="the folder of the contracts")
    folder, labels = arguments.parse_args().contracts, read_lines(LABELS)
    names = sorted({name for label in labels for name in label["phrases"]})
    searches = {name: in_memory(folder_with(folder / name)) for name in names}
    for form, wording in FORMS.items():
        for method, settings in METHODS.items():
            right = []
            for name, search in searches.items():
                own = [label for label in labels if name in label["phrases"]]
                found = search([wording.format(**label) for label in own], settings)
                for label, hits in zip(own, found, strict=True):
                    right.append([holds(hit["text"], label["phrases"][name]) for hit in hits])
            first, five = sum(any(each[:1]) for each in right), sum(map(any, right))
            print(f"{form:18} {method:12} of {len(right)}: first {first}, in the first five {five}")


if __name__ == "__main__":
    main()
