import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

import pytest

from sensemill import InputError, load_corpus, progress
from sensemill.language.tags import CLASSES
from sensemill.text.formats import running

TEXT = "Rävarna såg två möss.\nDe gick över ån, och där är de än.\n"
CONLLU = """# sent_id = 1
# text = Möss åt, zum.
1\tMöss\tmus\tNOUN\t_\t_\t2\tnsubj\t_\t_
2\tåt\täta\tVERB\t_\t_\t0\troot\t_\tSpaceAfter=No
3\t,\t,\tPUNCT\t_\t_\t2\tpunct\t_\t_
4-5\tzum\t_\t_\t_\t_\t_\t_\t_\t_
4\tzu\tzu\tADP\t_\t_\t2\tcase\t_\t_
5\thästarna\t_\tNOUN\t_\t_\t2\tobl\t_\t_
5.1\tåt\täta\tVERB\t_\t_\t_\t_\t2:conj\t_
"""
XML = """<corpus><sentence><ne><{0} {1}="|mus|">Möss</{0}></ne> <{0} {1}="|vara med|vara|">var</{0}>
<{0} {1}="|">hästarna</{0}><{0} {1}="|">.</{0}></sentence><sentence><{0}>Ja</{0}></sentence></corpus>"""


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(members):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w", format=tarfile.GNU_FORMAT) as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


def halves(pack=bytes):
    first, second = TEXT.encode().splitlines()
    return {"./a/1.txt": pack(first), "__MACOSX/._1.txt": b"\0\5", "b/.DS_Store": b"\0\1", "b/2.txt": second}


SAVED = {
    "bom": TEXT.encode("utf-8-sig"),
    "utf-16": TEXT.encode("utf-16"),
    "windows": TEXT.replace("\n", "\r\n\r\n").encode("cp1252"),
    "old mac": TEXT.replace("\n", "\r").encode(),
    "combining": TEXT.replace("å", "a\u030a").encode(),
    "gzip": gzip.compress(TEXT.encode()),
    "bzip2": bz2.compress(TEXT.encode()),
    "xz": lzma.compress(TEXT.encode()),
    "zip": zipped(halves()),
    "zip of gzip": zipped(halves(gzip.compress)),
    "tar.gz": gzip.compress(tarred(halves())),
    "tar of zip": tarred({"inner.zip": zipped(halves())}),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_text_reads_the_same_however_it_was_saved(words_of, way):
    assert words_of(SAVED[way], language="sv") == words_of(TEXT, language="sv")


def test_utf8_is_read_after_a_long_ascii_opening(words_of):
    assert words_of("plain " * 200_000 + "naïve", tokenized=True)[-1] == "naïve"


def test_unreadable_bytes_are_reported(words_of):
    notices = []
    reporter = progress.Reporter()
    reporter.notice = notices.append
    with progress.reporting(reporter):
        words_of(b"plain " * 200_000 + b"caf\xe9")
    assert "not UTF-8 were left out in 1 place" in notices[0]


def test_a_folder_is_read_in_order_without_hidden_files(tmp_path, store):
    for name, content in halves().items():
        if "MACOSX" not in name:
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(content)
    corpus = load_corpus(tmp_path, tokenized=True, store=store)
    assert corpus.words.take(corpus.tokens) == TEXT.split()


def test_a_line_of_any_length_loses_no_word(corpus_of, monkeypatch):
    monkeypatch.setattr(running, "BLOCK_CHARACTERS", 9001)
    words = [f"w{number}" for number in range(30_000)]
    corpus = corpus_of(" ".join(words), tokenized=True)
    assert corpus.words.take(corpus.tokens) == words
    assert [use.text[use.start : use.end] for use in corpus.sentences(range(0, 30_000, 97))] == words[::97]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_conllu_gives_its_own_lemmas(corpus_of, newline):
    corpus = corpus_of(CONLLU.replace("\n", newline), language="sv")
    assert corpus.words.take(corpus.tokens) == ["mus", "äta", "zu", "häst"]
    assert corpus.sentences([1])[0].text == "Möss åt, zu hästarna"


def test_tokenized_conllu_gives_its_forms(words_of):
    assert words_of(CONLLU, tokenized=True) == ["Möss", "åt", ",", "zu", "hästarna"]


@pytest.mark.parametrize("names", [("w", "lemma"), ("token", "baseform")])
def test_sparv_xml_gives_its_own_lemmas(corpus_of, names):
    corpus = corpus_of(XML.format(*names), language="sv")
    assert corpus.words.take(corpus.tokens) == ["mus", "vara", "häst", "ja"]
    assert corpus.sentences([0])[0].text == "Möss var hästarna."


def test_xml_entities_are_not_expanded(words_of, tmp_path):
    (tmp_path / "private").write_text("hidden")
    entities = f'<!ENTITY a SYSTEM "{(tmp_path / "private").as_uri()}"><!ENTITY b "inner">'
    xml = f'<?xml version="1.0"?><!DOCTYPE c [{entities}]><c><w>&a;</w><w>&b;</w><w>word</w></c>'
    assert words_of(xml) == ["word"]


def test_text_with_a_few_tags_is_text(words_of):
    assert words_of("<s> a b </s>", tokenized=True) == ["<s>", "a", "b", "</s>"]


LONG = {name: " ".join(map(str, range(2000))).encode() for name in "ab"}
BAD = {
    "empty": (b"", "empty"),
    "punctuation": (b" ... \n\n!", "empty"),
    "cut gzip": (gzip.compress(LONG["a"])[:-9], "cut off"),
    "cut xz": (lzma.compress(LONG["a"])[:-9], "cut off"),
    "cut zip": (zipped(LONG)[:-30], "cut off"),
    "cut member": (zipped({"a.gz": gzip.compress(LONG["a"])[:-9]}), r"corpus: a.gz.*cut off"),
    "tar cut in a member": (tarred(LONG)[:12_000], "cut off"),
    "tar cut between members": (tarred(LONG)[: 512 * 19], "cut off"),
    "tar cut in a header": (tarred(LONG)[: 512 * 19 + 100], "cut off"),
    "cut XML": (XML.format("w", "lemma").encode()[:-20], "line 2: the XML is damaged"),
    "other XML": (b'<?xml version="1.0"?><p>Some text</p>', "no <token>"),
    "cut CoNLL-U": (CONLLU.encode()[:-20], "line 9: a CoNLL-U token has 10 columns"),
    "binary": (bytes(range(256)) * 9, "not text"),
    "nested": (zipped({"a": zipped({"a": zipped({"a": zipped({"a": zipped(LONG)})})})}), "3 deep"),
}


@pytest.mark.parametrize("case", BAD)
def test_bad_input_is_refused_and_nothing_is_stored(corpus_of, store, case):
    content, message = BAD[case]
    before = store.ids()
    with pytest.raises(InputError, match=message):
        corpus_of(content)
    assert store.ids() == before


@pytest.mark.parametrize(
    ("name", "lemma", "form"),
    [
        ("sparv_xml_export.xml", "rödräv", "Rödräven"),
        ("sv_talbanken-ud-dev.conllu.gz", "kibbutzgrundare", "Kibbutzgrundarna"),
        ("sou_test_sparv3_xml.zip", "justitiedepartement", "JUSTITIEDEPARTEMENTET"),
    ],
)
def test_real_files(data, store, name, lemma, form):
    corpus = load_corpus(data / "formats" / name, language="sv", store=store)
    first = corpus.sentences(corpus.sample(corpus.find([lemma]), 1000).values)[0]
    assert first.text[first.start : first.end] == form


@pytest.mark.parametrize(
    "content",
    [
        '{"id": 1, "url": "a.b/c", "text": "The caf\\u00e9\\nclosed"}\n\n{"id": 2, "Text": null}\n',
        "<!DOCTYPE html><style>p{color:red}</style><p class='x'>The <b>c</b>af&eacute;</p><p>closed</p>",
        '<?xml version="1.0"?>\n<html><script>let a</script><body>The café<br/>closed</body></html>',
        '<doc id="1" title="Cafés">\nThe café\nclosed\n</doc>\n',
        '<text id="a">\n<s>\nThe\ncaf&#233;\nclosed\n</s>\n</text>\n',
    ],
    ids=["JSON Lines", "HTML", "XHTML", "documents", "a token a line"],
)
def test_markup_and_escapes_are_no_words(words_of, content):
    assert words_of(content, tokenized=True) == ["The", "café", "closed"]


@pytest.mark.parametrize(
    "content",
    [
        "<s>\nLeaves\tNNS\tleaf\nfell\tVBD\tfall\nslowly\tRB\tslowly\n</s>\n",
        "Leaves\tleaf\tNOUN\nfell\tfall\tVERB\nslowly\tslowly\tADV\n",
        "<s>\nLeaves\tNNS\tleaf-n\nfell\tVVD\tfall-v\nslowly\tRB\tslowly-a\n<g/>\n.\tSENT\t.-x\n</s>\n",
        "1\tLeaves\t|leaf|\tNN\n2\tfell\t|fall|\tVB\n3\tslowly\t|slowly|\tRB\n",
    ],
    ids=["Corpus Workbench", "lemma first", "Sketch Engine", "numbered"],
)
def test_vertical_text_brings_its_lemmas_and_tags(corpus_of, content):
    corpus = corpus_of(content)
    assert corpus.words.take(corpus.tokens) == ["leaf", "fall", "slowly"]
    assert [CLASSES[number] for number in corpus.classes] == ["n", "v", "r"]


def test_numbered_sentences_are_not_vertical_text(words_of):
    assert words_of("a\tthe bank is shut\nb\tno it is not\n", tokenized=True)[:3] == ["a", "the", "bank"]


@pytest.mark.parametrize("before", ["", "plain words\n" * 100_000], ids=["at once", "after much ASCII"])
def test_a_stray_byte_leaves_a_corpus_utf8(words_of, notices, before):
    words = words_of(b"Caf\xe9\n" + (before + TEXT).encode(), tokenized=True)
    assert "Rävarna" in words
    assert "not UTF-8 were left out in 1 place" in notices[0]


def test_a_stated_encoding_is_believed(words_of):
    assert words_of("ő".encode("cp1250"), encoding="cp1250", tokenized=True) == ["ő"]


def test_a_systems_own_files_are_no_part_of_a_folder(tmp_path, store):
    (tmp_path / "a.txt").write_text("two words")
    (tmp_path / "Thumbs.db").write_bytes(bytes(range(256)))
    (tmp_path / "desktop.ini").write_text("[.ShellClassInfo]")
    assert len(load_corpus(tmp_path, store=store)) == 2


def test_json_without_text_is_refused_with_its_line(corpus_of):
    with pytest.raises(InputError, match='line 2: the object has no string under "text"'):
        corpus_of('{"text": "a"}\n{"title": "b"}\n')
