import csv
import json
import time

import pytest

from span_aste_allennlp.text.segments import Segmenter


def sentences(record, **options):
    return [" ".join(segment.words) for segment in Segmenter().split(record, **options)]


def test_a_review_is_split_into_sentences_with_offsets_into_the_whole():
    text = "😍 Dr. Lee came. The soup was cold\nBad staff"
    assert sentences({"text": text}) == ["😍 Dr . Lee came .", "The soup was cold", "Bad staff"]
    assert Segmenter().split({"text": text})[1].characters(1, 1) == (20, 24)


def test_a_wrapped_line_ends_no_sentence():
    assert sentences({"text": "The soup was\ncold."}) == ["The soup was cold ."]


def test_given_tokens_are_kept_as_they_are():
    assert sentences({"tokens": ["It's", "", "ok.", "Yes"]}) == ["It's ok. Yes"]


def test_sentences_that_a_label_crosses_are_joined():
    record = {"text": "Soup came. Cold! We left."}
    assert sentences(record, keep_whole=[(0, 15)]) == ["Soup came . Cold !", "We left ."]


@pytest.mark.parametrize("count", [1, 19, 20, 21, 32, 33, 100, 257])
def test_windows_own_every_word_once_and_see_past_it(count):
    words = [f"w{index}" for index in range(count)]
    segments = Segmenter(max_words=20).split({"text": " ".join(words)})
    assert [segment.words[index] for segment in segments for index in segment.owned] == words
    assert all(len(segment.words) <= 20 for segment in segments)
    assert all(segment.owned.start == 4 for segment in segments[1:])


def test_no_sentence_break_is_lost_in_a_long_text():
    assert sentences({"text": "Good food. " * 3000}) == ["Good food ."] * 3000
    assert sentences({"text": "Tea too.  " * 3000}) == ["Tea too ."] * 3000


def test_the_sample_texts_split_as_a_reader_would(fixtures):
    for line in (fixtures / "files/unsplit_sentences.jsonl").read_bytes().splitlines():
        record = json.loads(line)
        assert len(sentences(record)) == record["sentences"], record["text"]
    with (fixtures / "files/lower_case_lines.csv").open(encoding="utf-8", newline="") as stream:
        rows = [row["review"] for row in csv.DictReader(stream)]
    assert [len(sentences({"text": text})) for text in rows] == [3, 3, 3, 2]


@pytest.mark.parametrize(
    "marked",
    [
        "“Cold soup. |Rude staff! |Never again.”",
        "'Cold soup. |Rude staff. |Never again.'",
        "(Cold soup. |Rude staff.) |We left.",
        '"Cold soup. |Rude staff." |We left. |"Never again."',
        'The waiter said "Go. Now." and left.',
        '"Wow! Nice!" she said.',
        "The soup (cold. Very cold) came late.",
        'A 12" pizza. |Soggy. |The 9" was fine.',
        "1) Soup (cold. |Staff were rude. |The view was fine :-)",
        "Slow lift ;( |Staff helped :D |Nice bar",
        "Lovely view 😍 |The bed was hard",
        "We ❤️ Paris and its food",
        "<H2>Meh</H2><div class='a'>|cold soup</div><ol><li>|rude staff</li></ol>",
        "The <b>soup</b> was <i>cold</i>",
        "cold soup<br>|rude staff<BR/>|loud music",
        "food 4/5\r\n|service 2/5\u2028|view 5/5",
        "we waited for the\nwaiter\n|the soup\nwas cold",
        "The soup was cold,\nthe staff rude",
        "We had booked a table by the window weeks ahead and still got\nseated by the door",
        "We booked a table and still got\nseated by the door.",
        "We had booked a table by the window weeks ahead and still waited\n \n|never again",
    ],
)
def test_sentences_begin_at_the_bars(marked):
    segmenter, parts = Segmenter(), marked.split("|")
    found = [segment.words for segment in segmenter.split({"text": "".join(parts)})]
    whole = Segmenter(split_sentences=False)
    assert found == [whole.split({"text": part})[0].words for part in parts]


@pytest.mark.parametrize(
    "text", ["The food ( great ! Really ) is cheap .", 'A " wow . Yes " place :) and cheap']
)
def test_a_tokenised_sentence_stays_whole(text):
    assert len(sentences({"text": text})) == 1


@pytest.mark.parametrize("piece", ['"a. B ', "(a. B ", "a\n", ":( ", "<p ", "!", "\n "])
def test_time_is_linear_in_a_text_of_awkward_marks(piece):
    start = time.process_time()
    Segmenter().split({"text": piece * (100_000 // len(piece))})
    assert time.process_time() - start < 3
