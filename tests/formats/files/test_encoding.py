import pytest

from span_aste_allennlp.errors import InputError


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_down_the_file_decides_the_encoding(saved, texts, encoding):
    path = saved(("plain words " * 100 + "\n") * 300 + "jalapeño\n", encoding=encoding)
    assert texts(path)[-1] == "jalapeño"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        *("café", "Muñoz liked it", "Søren’s “view”…", "£5 for ½ a pint", "CAFÉ’S crêpes"),
        *("We ate à la carte", "Zoë and Björn came", "It was 30° inside", "Good – but dear"),
    ],
)
def test_western_text_needs_no_option(saved, texts, text, encoding):
    assert texts(saved(f"id,review\n1,{text}\n", encoding=encoding)) == [text]


@pytest.mark.parametrize("encoding", [None, "utf-8"])
def test_one_bad_byte_is_refused_with_its_line(files, texts, encoding):
    with pytest.raises(InputError, match="line 52: this is not utf-8 text after 'Bo,The caf'"):
        texts(files / "one_bad_byte.csv", encoding=encoding)


def test_damaged_utf_16_is_refused_with_its_line(saved, texts):
    content = ("Good\n" * 100 + "\ud83d.\nGood\n").encode("utf-16", "surrogatepass")
    with pytest.raises(InputError, match="line 101: this is not utf-16"):
        texts(saved(content))


def test_the_sample_of_another_code_page_needs_the_option(files, records):
    with pytest.raises(InputError, match="give --encoding cp1250"):
        records(files / "windows_1250.csv")
    assert records(files / "windows_1250.csv", encoding="windows-1250") == [
        {"name": "Łukasz", "text": "The żurek was świetny and the pierogi were great."}
    ]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Dvořák liked the svíčková", "cp1250"),
        ("Суп был холодный", "cp1251"),
        ("Νίκος liked the soup", "cp1253"),
        ("Çorba soğuktu ve garson çok kabaydı", "cp1254"),
        ("The café wasn’t good", "mac-roman"),
        ("汤是冷的", "gbk"),
        ("スープが冷たかった", "shift_jis"),
    ],
)
def test_other_code_pages_are_never_read_as_western(saved, texts, text, encoding):
    path = saved(f"id,review\n1,{text}\n", encoding=encoding)
    with pytest.raises(InputError, match="give --encoding"):
        texts(path)
    assert texts(path, encoding=encoding) == [text]


@pytest.mark.parametrize("name", ["klingon", "hex"])
def test_an_unknown_encoding_is_refused(saved, texts, name):
    with pytest.raises(InputError, match=f"unknown encoding '{name}'"):
        texts(saved("Good"), encoding=name)
