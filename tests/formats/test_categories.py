import pytest

from span_aste_allennlp import InputError
from span_aste_allennlp.formats.categories import SHIPPED, read_categories

EXPECTED = (("service", ("staff", "waiting time")), ("price", ()))


@pytest.mark.parametrize(
    "content",
    [
        "service: staff, waiting time\nprice\n",
        "\ufeff\r\n service :staff;waiting time, \r\n\r\nprice:\r\n",
        "service\tstaff\twaiting time\nprice\t\t",
    ],
)
def test_a_file_reads_alike_however_it_was_typed(tmp_path, content):
    (tmp_path / "list.txt").write_text(content, encoding="utf-8", newline="")
    assert read_categories(str(tmp_path / "list.txt")) == EXPECTED


def test_a_program_gives_lines_or_a_mapping():
    assert read_categories(["service: staff, waiting time", "price"]) == EXPECTED
    assert read_categories({"service": ["staff", "waiting time"], "price": []}) == EXPECTED
    assert read_categories(read_categories("Hotels")) == read_categories(SHIPPED["hotels"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("price\nfood\nPrice: cost", "line 3: 'Price' is listed twice"),
        ("\n\n", "is empty"),
        ("other", "names no category"),
        (": staff", "line 1: .* has no name"),
        ("food, service, price", "line 1: .* one category or several"),
    ],
)
def test_a_bad_list_is_refused_with_its_line(tmp_path, content, message):
    (tmp_path / "list.txt").write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_categories(tmp_path / "list.txt")


def test_an_unknown_name_lists_the_shipped_ones():
    with pytest.raises(InputError, match="hotels, products, restaurants"):
        read_categories("restaurant")
