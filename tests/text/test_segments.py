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
