"""The part of ArangoDB's query language that the adapters use, after its manual.

It knows the grammar and not the adapters' queries, and refuses what a server would: an unknown
name, a parameter that is missing or unused, and a query with no RETURN or REMOVE.
"""

import json
import re
from functools import cmp_to_key

import numpy as np

TOKEN = re.compile(r"@{0,2}\w+|==|!=|\S")
TYPE_ORDER = {type(None): 0, bool: 1, int: 2, float: 2, str: 3, list: 4, dict: 5}
LITERALS = {"null": None, "true": True, "false": False}
TESTS = {
    "==": lambda a, b: compare(a, b) == 0,
    "!=": lambda a, b: compare(a, b) != 0,
    "IN": lambda a, b: isinstance(b, list) and a in b and any(compare(a, x) == 0 for x in b),
}


class Refusal(Exception):
    def __init__(self, status, number, message):
        self.body = {"error": True, "code": status, "errorNum": number, "errorMessage": message}


def run(query, parameters, collection_named):
    parser = Parser(query, parameters, collection_named)
    plan = parser.query()
    if parser.tokens:
        raise Refusal(400, 1501, f"syntax error near {parser.tokens[0]}")
    if unused := parameters.keys() - parser.used:
        raise Refusal(400, 1552, f"bind parameter {min(unused)} was not declared in the query")
    return plan({})


def compare(a, b):
    """Values of different types are never equal."""
    a, b = (
        (TYPE_ORDER[type(v)], json.dumps(v) if v is None or isinstance(v, list | dict) else v)
        for v in (a, b)
    )
    return (a > b) - (a < b)


def cosine(a, b):
    return float(np.dot(a, b) / np.linalg.norm(a) / np.linalg.norm(b))


class Parser:
    """Turns a query into a function of the variables in scope."""

    def __init__(self, query, parameters, collection_named):
        self.tokens = TOKEN.findall(query)
        self.parameters = parameters
        self.collection_named = collection_named
        self.used = set()
        self.variables = set()

    def query(self):
        stages = []
        while True:
            word = self.take("FOR", "FILTER", "LET", "SORT", "LIMIT", "RETURN", "REMOVE")
            stages.append(getattr(self, f"{word.lower()}_")())
            if word in ("RETURN", "REMOVE"):
                break

        def plan(scope):
            rows = [scope]
            for stage in stages:
                rows = stage(rows)
            return rows

        return plan

    def for_(self):
        name, _ = self.declare(), self.take("IN")
        if self.tokens[0].startswith("@@"):
            documents = self.collection()
            return lambda rows: [row | {name: d} for row in rows for d in documents.values()]
        items = self.expression()
        return lambda rows: [row | {name: item} for row in rows for item in items(row)]

    def filter_(self):
        test = self.expression()
        return lambda rows: [row for row in rows if test(row)]

    def let_(self):
        name, _, value = self.declare(), self.take("="), self.expression()
        return lambda rows: [row | {name: value(row)} for row in rows]

    def sort_(self):
        keys = self.listed(lambda: (self.expression(), -1 if self.accept("DESC") else 1))

        def order(a, b):
            return next(filter(None, (sign * compare(key(a), key(b)) for key, sign in keys)), 0)

        return lambda rows: sorted(rows, key=cmp_to_key(order))

    def limit_(self):
        count = self.operand()({})
        return lambda rows: rows[:count]

    def return_(self):
        value = self.expression()
        return lambda rows: [value(row) for row in rows]

    def remove_(self):
        document, _, documents = self.operand(), self.take("IN"), self.collection()

        def remove(rows):
            for row in rows:
                del documents[document(row)["_key"]]
            return []

        return remove

    def expression(self):
        first, *others = self.listed(self.comparison, "OR")
        return (lambda row: any(test(row) for test in (first, *others))) if others else first

    def comparison(self):
        left = self.operand()
        if not (sign := self.accept(*TESTS)):
            return left
        right = self.operand()
        return lambda row: TESTS[sign](left(row), right(row))

    def operand(self):
        value, path = self.atom(), []
        while self.accept("."):
            name = self.take()
            path.append(self.parameter(name) if name.startswith("@") else name)

        def follow(row):
            found = value(row)
            for name in path:
                found = found.get(name) if isinstance(found, dict) else None
            return found

        return follow

    def atom(self):
        word = self.take()
        if word == "(":
            subquery, _ = self.query(), self.take(")")
            return subquery
        if word == "[":
            items, _ = self.listed(self.expression), self.take("]")
            return lambda row: [item(row) for item in items]
        if word == "COSINE_SIMILARITY":
            _, (a, b), _ = self.take("("), self.listed(self.expression), self.take(")")
            return lambda row: cosine(a(row), b(row))
        if word in self.variables:
            return lambda row: row[word]
        if not (word in LITERALS or word.startswith("@")):
            raise Refusal(404, 1203, f"collection or view not found: {word}")
        constant = LITERALS[word] if word in LITERALS else self.parameter(word)
        return lambda row: constant

    def collection(self):
        return self.collection_named(self.parameter(self.take()))

    def parameter(self, word):
        if (name := word[1:]) not in self.parameters:
            raise Refusal(400, 1551, f"no value specified for declared bind parameter {name}")
        self.used.add(name)
        return self.parameters[name]

    def declare(self):
        self.variables.add(name := self.take())
        return name

    def listed(self, parse, separator=","):
        items = [parse()]
        while self.accept(separator):
            items.append(parse())
        return items

    def accept(self, *words):
        return self.tokens.pop(0) if self.tokens and self.tokens[0] in words else None

    def take(self, *words):
        if not self.tokens or (words and self.tokens[0] not in words):
            raise Refusal(400, 1501, f"syntax error near {self.tokens[:1]}")
        return self.tokens.pop(0)
