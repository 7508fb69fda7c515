"""The numbers of lists and headings, in digits, letters, Roman numerals and words."""

import re
from string import ascii_lowercase

from ayextractor.nlp.english import ENGLISH

ROMAN = r"(?=[IVXLC])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})"
NUMBER_WORDS = [word for word, value in ENGLISH.number_words.items() if 1 <= value <= 20]
MAX_LETTERED = 400
"""A greater number is written in digits, whatever its format."""
_LETTERED = re.compile(r"(?:lower|upper)[-_]?(?:Letter|alpha|latin|(?P<roman>[Rr]oman))")
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_TIMES_TEN = str.maketrans("ivx", "xlc")
_ROMAN_DIGITS = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}


def formatted_number(number: int, format: str) -> str:
    """By the name of a format in Word, CSS or anydoc: lowerRoman, lower-roman or lower_roman."""
    if format == "none":
        return ""
    lettered = _LETTERED.fullmatch(format)
    if not lettered or not 0 < number < MAX_LETTERED:
        return f"{number:02}" if format == "decimalZero" else str(number)
    if lettered["roman"]:
        tens = _ROMAN_UNITS[number // 10 % 10].translate(_TIMES_TEN)
        letters = "c" * (number // 100) + tens + _ROMAN_UNITS[number % 10]
    else:
        rounds, index = divmod(number - 1, len(ascii_lowercase))
        letters = ascii_lowercase[index] * (rounds + 1)
    return letters.upper() if format.startswith("upper") else letters


def in_digits(number: str) -> str:
    if number.lower() in NUMBER_WORDS:
        return str(NUMBER_WORDS.index(number.lower()) + 1)
    if not re.fullmatch(ROMAN, number):
        return number
    values = [_ROMAN_DIGITS[digit] for digit in number]
    pairs = zip(values, [*values[1:], 0], strict=True)
    return str(sum(-value if value < following else value for value, following in pairs))
