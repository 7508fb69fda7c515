"""Answers with no language model: the sources' own sentences, chosen by what the question asks."""
