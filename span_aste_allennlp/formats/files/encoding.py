"""Which encoding a text file has."""

import codecs
import io
import re
from itertools import islice

from span_aste_allennlp.errors import InputError

_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    **dict.fromkeys((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    **dict.fromkeys((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
}
_UNICODE = ("utf-8", "utf-16-le", "utf-16-be")
_WESTERN = "cp1252"
# Named so that they are not taken for Windows-1252. A few letters cannot tell them apart.
_OTHERS = (
    *("cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "iso8859-2", "mac-roman"),
    *("gb18030", "cp932", "cp949"),
)
_NEAR_TIE = 0.8
_SAMPLE_LINES = 200
# UTF-8's accented letters, curly quotes and emoji, which are nonsense in any code page.
_UTF_8 = re.compile(rb"[\xc2\xc3\xc5][\x80-\xbf]|\xe2\x80[\x80-\xbf]|\xf0\x9f")
# English with curly quotes and the accents of menus has too few of either for chardet to go by.
_ENGLISH = re.compile(
    r"(?:[\0-\x7f‘’“”–—…•€°®™\xa0]|[éÉ](?![^\0-\x7f‘’“”…])|\bà\b|(?<=cr)[èê](?=[mp]))*+"
)


def encoding_of(stream: io.BufferedReader, name: str) -> str:
    """A form of Unicode, or Windows-1252. A file in another code page is refused."""
    start = stream.peek()
    if marked := next((kind for mark, kind in _MARKS.items() if start.startswith(mark)), None):
        return marked
    import chardet

    sample = _sample(stream)
    guesses = chardet.detect_all(
        sample,
        ignore_threshold=True,
        max_bytes=len(sample) + 1,
        include_encodings=("ascii", *_UNICODE, _WESTERN, *_OTHERS),
        no_match_encoding="utf-8",
        compat_names=False,
    )
    best = guesses[0]["encoding"]
    if best in _UNICODE:
        return str(best)
    if best in ("ascii", None) or _UTF_8.search(sample):
        return "utf-8"  # if it is damaged, reading it names the line
    likely = (g for g in guesses if g["confidence"] >= _NEAR_TIE * guesses[0]["confidence"])
    western = sample.decode(_WESTERN, "replace")
    if _ENGLISH.fullmatch(western) or any(
        sample.decode(str(guess["encoding"]), "replace") == western for guess in likely
    ):
        return _WESTERN
    raise InputError(
        f"{name} is not UTF-8, and seems to be {best}; give --encoding {best} or the right "
        f"encoding ({_WESTERN} for Western European Windows), or save the file as UTF-8"
    )


def _sample(stream: io.BufferedReader) -> bytes:
    """The first line and those beyond ASCII, which may come much later."""
    if not stream.seekable():
        # What has come through a pipe so far may end in the middle of a character.
        return stream.peek().rstrip(bytes(range(128, 256)))
    position = stream.tell()
    start = stream.readline()
    sample = start + b"".join(islice((s for s in stream if not s.isascii()), _SAMPLE_LINES))
    stream.seek(position)
    return sample
