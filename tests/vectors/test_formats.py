import bz2
import gzip
import io
import lzma
import os
import pickle
import struct
import tarfile
import zipfile
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sensemill import load_vectors
from sensemill.errors import InputError, LimitError, ResourceError

WORDS = ["the", "New_York", ". . .", "a\u00a0b", "ёж", "café", "####"]
ROWS = np.random.default_rng(0).normal(size=(len(WORDS), 5)).astype(np.float32)


def text(words=WORDS, rows=ROWS, header=True, end=b"\n"):
    lines = [b"%d %d" % rows.shape] * header
    for word, row in zip(words, rows, strict=True):
        key = word if isinstance(word, bytes) else word.encode()
        lines.append(key + b" " + " ".join(map(repr, row.tolist())).encode())
    return b"".join(line + end for line in lines)


def binary(words=WORDS, rows=ROWS, end=b""):
    keys = [word.replace(" ", "_").encode() for word in words]
    records = (key + b" " + row.tobytes() + end for key, row in zip(keys, rows, strict=True))
    return b"%d %d\n" % rows.shape + b"".join(records)


def python2_pickle():
    """Protocol 2 as Python 2 wrote it: byte strings for names and data, and NumPy's old module."""
    words = b"".join(b"X" + struct.pack("<I", len(word.encode())) + word.encode() for word in WORDS)
    return (
        b"\x80\x02(" + words + b"tcnumpy.core.multiarray\n_reconstruct\ncnumpy\nndarray\nK\x00\x85U\x01b\x87R"
        b"(K\x01K\x07K\x05\x86cnumpy\ndtype\nU\x02f4K\x00K\x01\x87R(K\x03U\x01<NNNJ\xff\xff\xff\xffJ\xff\xff\xff\xff"
        b"K\x00tb\x89T" + struct.pack("<I", ROWS.nbytes) + ROWS.tobytes() + b"tb\x86."
    )


def tarred(content):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:bz2") as archive:
        info = tarfile.TarInfo("words_embeddings_32.pkl")
        info.size = len(content)
        archive.addfile(info, io.BytesIO(content))
    return file.getvalue()


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("vectors") / "any name"

    def loaded(content, **options):
        path.write_bytes(content)
        return load_vectors(path, **options)

    return loaded


FILES = {
    "word2vec text": text(),
    "fastText": text(end=b" \n"),
    "GloVe": text(header=False),
    "Windows": b"\xef\xbb\xbf" + text(end=b"\r\n") + b"\r\n",
    "binary": binary(),
    "binary with newlines": binary(end=b"\n"),
    "gzip": gzip.compress(binary()),
    "bzip2": bz2.compress(text()),
    "xz": lzma.compress(text(header=False)),
    "zip": zipped({"README": "about", "model.vec": text()}),
    "Polyglot": python2_pickle(),
    "Polyglot archive": tarred(pickle.dumps(((WORDS, [9] * len(WORDS)), ROWS), 2)),
    **{f"pickle {n}": pickle.dumps((tuple(WORDS), np.asfortranarray(ROWS)), n) for n in range(6)},
    "pickled list": pickle.dumps((WORDS, ROWS.astype(">f8")), 0),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_vectors(load, name):
    np.testing.assert_array_equal(load(FILES[name]).embed(WORDS), ROWS)


def test_a_word_is_found_in_a_near_spelling_and_a_phrase_by_its_words(load):
    vectors = load(text())
    typed = ["The", "new york", "ё\u0301ж", "cafe\u0301", "1984", "cafe", "the café", "the dog"]
    assert vectors.find(typed).tolist() == [0, 1, 4, 5, 6, -1, -1, -1]
    np.testing.assert_allclose(vectors.embed(typed[-2:]), [(ROWS[0] + ROWS[5]) / 2, np.zeros(5)])


def test_a_key_cut_off_inside_a_character_is_not_taken_for_another_word(load):
    vectors = load(text([b"caf\xc3", "caf", "caf"], ROWS[:3]))
    assert vectors.find(["caf"]).tolist() == [1]


def test_numberbatch_keeps_one_language(load):
    content = gzip.compress(text(["/c/de/gift", "/c/en/gift", "/c/en/absolute_zero"], ROWS[:3]))
    german, english = load(content, language="de"), load(content)
    np.testing.assert_array_equal(german.embed(["Gift"]), ROWS[:1])
    np.testing.assert_array_equal(english.embed(["gift", "absolute zero"]), ROWS[1:3])
    with pytest.raises(ResourceError, match="vectors for de, not en"):
        load_vectors(german.resource.id, language="en")
    with pytest.raises(InputError, match="no vectors for sv"):
        load(content, language="sv")


def test_a_pickles_code_is_never_run(load, tmp_path):
    class Folder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    with pytest.raises(InputError, match=r"asks to run \w+\.mkdir"):
        load(pickle.dumps((WORDS, Folder())))
    assert not (tmp_path / "made").exists()


BAD = {
    "promises 7 words and holds 6": binary()[:-3],
    "cut off: it promises 9 words": text().replace(b"7 5", b"9 5", 1),
    "line 2: expected a word and 5 numbers": b"2 5\nthe 0.5\nof 1 2 3 4 5\n",
    "line 9: expected a word and 5 numbers": text() + b"last 1 2\n",
    "'nan' is not finite": b"nan nan 1\n",
    "cut off or damaged": gzip.compress(text())[:-20],
    "do not pair up": pickle.dumps((WORDS[1:], ROWS)),
    "pass the .vec file": struct.pack("<ii", 793712314, 12),
    "it holds 100d.txt, 50d.txt; pass one": zipped({"50d.txt": text(), "100d.txt": text()}),
    "not vectors that sensemill reads": b"just some words\n",
}


@pytest.mark.parametrize("message", BAD)
def test_a_bad_file_is_refused_with_its_cause(load, message):
    with pytest.raises(InputError, match=message):
        load(BAD[message])


def test_a_huge_dimension_is_refused_before_any_memory_is_taken(load):
    with pytest.raises(LimitError, match="dimensions"):
        load(b"1 99999999999\na 1 2\n")


KEYS = st.text(st.characters(codec="utf-8", exclude_categories=["Cc", "Z", "M", "Cf"]), min_size=1, max_size=6)


@settings(max_examples=40)
@given(
    st.lists(KEYS, min_size=1, max_size=8),
    st.integers(2, 9),
    st.sampled_from([text, binary]),
    st.integers(0, 99),
)
def test_any_table_comes_back_as_written(load, words, dimension, written, seed):
    rows = np.random.default_rng(seed).normal(size=(len(words), dimension)).astype(np.float32)
    np.testing.assert_array_equal(load(written(words, rows)).matrix, rows)


@settings(max_examples=60)
@given(st.sampled_from(list(FILES)), st.floats(0, 1))
def test_a_file_cut_anywhere_gives_an_error_or_the_rows_before_the_cut(load, name, share):
    with suppress(InputError):
        matrix = load(FILES[name][: int(share * len(FILES[name]))]).matrix
        np.testing.assert_array_equal(matrix[:-1], ROWS[: len(matrix) - 1, : matrix.shape[1]])


def test_a_digit_does_not_get_the_vector_of_the_number_sign(tmp_path):
    (tmp_path / "vectors.txt").write_text("# 1 0\nsix 0 1\n")
    assert load_vectors(tmp_path / "vectors.txt").find(["6", "six"]).tolist() == [-1, 1]


@pytest.mark.parametrize(
    "table",
    [
        "\t0\t1\t2\nbank\t0.5\t1\t2\nice cream\t3\t4\t5\n",
        ",0,1,2\nbank,0.5,1,2\nice cream,3,4,5\n",
        'bank,0.5,1,2\n"ice cream",3,4,5\n',
        '"";"V1";"V2";"V3"\n"bank";0,5;1;2\n"ice cream";3;4;5\n',
        "word dim_0 dim_1 dim_2\nbank 0.5 1 2\nice cream 3 4 5\n",
        "3 3\nbank_NOUN 0.5 1 2\nice::cream_NOUN 3 4 5\nbank_VERB 9 9 9\n",
    ],
    ids=["pandas TSV", "pandas CSV", "no header", "R", "named columns", "tagged keys"],
)
def test_tables_and_tagged_keys_give_the_words_their_vectors(tmp_path, store, table):
    (tmp_path / "vectors").write_text(table)
    vectors = load_vectors(tmp_path / "vectors", store=store)
    assert vectors.embed(["bank", "ice cream"]).tolist() == [[0.5, 1, 2], [3, 4, 5]]
