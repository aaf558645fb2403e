import random

import pytest

from span_aste_allennlp.text.words import cut_words, spelling, split_words, words_touching


def words(text):
    return [spelling(text[start:end]) for start, end in split_words(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "It doesn't work, and I can't say it's OK.",
            "It does n't work , and I ca n't say it 's OK .",
        ),
        ("I didn’t like the café’s “view”", "I did n't like the café 's \" view \""),
        ("DON'T! You cannot", "DO N'T ! You can not"),
        ("does n't it 's", "does n't it 's"),
        ("A sub-par 15.6 inch screen for $1,299...", "A sub-par 15.6 inch screen for $ 1,299 ..."),
        ("screen,keyboard.Battery!!", "screen , keyboard . Battery ! !"),
        ("O'Neill's hors d'oeuvres", "O'Neill 's hors d'oeuvres"),
        ("a \u200b staff \ufe0f \xad deli\xadcious \0", "a staff delicious"),
        ("<b>fish</b>&amp;chips<br />a<b", "fish & chips a < b"),
        ("好吃。Сервис", "好 吃 。 Сервис"),
    ],
)
def test_words_are_those_of_the_benchmarks(text, expected):
    assert words(text) == expected.split()


def test_an_emoji_family_is_one_word():
    assert split_words("😍 👨‍👩‍👧 ok") == [(0, 1), (2, 7), (8, 10)]


def test_words_are_ordered_and_cover_every_letter():
    generator = random.Random(1)
    for _ in range(300):
        text = "".join(generator.choices("ant' ’s.,-é😍\u200b\n1/&;\ud83d", k=30))
        spans = split_words(text)
        edges = [edge for span in spans for edge in span]
        assert edges == sorted(edges)
        covered = {index for start, end in spans for index in range(start, end)}
        assert covered >= {index for index, character in enumerate(text) if character.isalnum()}
        assert not any(text[index].isspace() for index in covered)


def test_cutting_and_touching():
    assert cut_words([(0, 5), (6, 9)], [0, 2, 5, 7]) == [(0, 2), (2, 5), (6, 7), (7, 9)]
    assert words_touching([(0, 3), (4, 8), (9, 12)], (5, 10)) == range(1, 3)
    assert not words_touching([(0, 3), (4, 8)], (3, 4))
