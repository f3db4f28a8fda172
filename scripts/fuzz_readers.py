"""What scripts/fuzz.py tries: each reader, with small sound files of the formats that it reads."""

import io
import pickle
import shutil
import zipfile

import numpy as np
import xlsxwriter

from sensemill import Store, load_corpus, load_lexicon, load_model, load_vectors
from sensemill.files.readers import read_labels, read_listed, read_uses, read_words
from sensemill.lexicons import formats

# It has no tables of inflections, which would take seconds for each file.
LANGUAGE = "mi"
USES = [
    ["word", "text", "pos", "language", "start", "end", "senses", "sense"],
    ["bank", "The bank, at last", "noun", "en", "4", "8", "b.1 b.2", "b.1"],
    ["öl", "Ett öl", "n", "sv", "", "", "unlisted", "öl..1"],
]
DICTIONARY = b"""sense\tword\tpos\tgloss\texamples\trelated\tlanguage
wai.1\twai\tn\twater to drink\tinu wai|he wai\tawa.1\tmi
wai.2\twai\tv\twho\t\tingoa, tangata\tmi
awa.1\tawa nui\tn\ta river\t\t\t
"""
WN_LMF = b"""<?xml version="1.0" encoding="UTF-8"?>
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="w" label="W" language="mi" version="1" license="CC0">
<LexicalEntry id="e1"><Lemma writtenForm="wai" partOfSpeech="n"/><Form writtenForm="wais"/>
<Sense id="w-wai__1.06.00.." synset="s1"><Count>3</Count><SenseRelation relType="antonym" target="k2"/></Sense>
<Sense id="k2" synset="s2" dc:identifier="wai%1:07:00::"><Example>he wai</Example></Sense></LexicalEntry>
<Synset id="s1" ili="" partOfSpeech="n" members="e1" lexfile="noun.act"><Definition>water</Definition>
<SynsetRelation relType="hypernym" target="s2"/></Synset>
<Synset id="s2" ili="in"><Definition language="mi">who</Definition><Example>"ko wai"</Example></Synset>
</Lexicon></LexicalResource>
"""
SALDO_LMF = b"""<LexicalResource><Lexicon><LexicalEntry><Lemma><FormRepresentation>
<feat att="writtenForm" val="rock"/><feat att="partOfSpeech" val="nn"/><feat att="lemgram" val="rock..nn.1"/>
</FormRepresentation></Lemma><Sense id="rock..1"><SenseRelation targets="musik..1 PRIM..1">
<feat att="label" val="primary"/></SenseRelation></Sense></LexicalEntry></Lexicon></LexicalResource>
"""
SALDO_TAB = b"""rock..1\tmusik..1\tPRIM..1\trock..nn.1\trock\tnn\tnn_0u
musik..1\tPRIM..1\trock..1\tmusik..nn.1\tmusik\tnn\tnn_3u
"""
GLOSS_LIST = b"wai\twater to drink | who\nawa nui\ta river that flows to the sea\n"
WIKTEXTRACT = b"""{"word": "wai", "lang_code": "mi", "pos": "noun", \
"forms": [{"form": "waia", "tags": ["plural"]}], \
"senses": [{"glosses": ["water"], "tags": ["rare"], "examples": [{"text": "he wai"}], \
"synonyms": [{"word": "awa"}]}]}
{"word": "waia", "lang_code": "mi", "pos": "noun", \
"senses": [{"glosses": ["plural"], "form_of": [{"word": "wai"}]}]}
"""
OMW_TAB = b"""# Words\tmri\thttps://example.org\tCC0
08420278-n\tmri:lemma\tpeeke
08420278-n\tmri:def\t0\the whare moni
09213565-n\tlemma\ttahataha
09213565-n\tmri:exe\t0\tte tahataha
"""
WORDNET = {
    "data.noun": b"""  1 a licence
00000010 03 n 02 bank 0 river_bank 1 002 @ 00000020 n 0000 + 00000030 v 0101 | a slope; "on the bank"
00000020 17 n 01 slope 0 000 | land
""",
    "data.verb": b"00000030 38 v 01 bank 0 000 01 + 08 00 | tip\n",
    "data.adj": b"""00000040 00 a 01 big(a) 0 001 & 00000050 s 0000 | large
00000050 00 s 01 huge 0 001 & 00000040 a 0000 | very big
""",
    "data.adv": b"00000060 02 r 01 well 0 000 | in a good way\n",
    "index.noun": b"bank n 1 2 @ + 1 1 00000010\nriver_bank n 1 0 1 0 00000010\nslope n 1 0 1 0 00000020\n",
    "index.verb": b"bank v 1 0 1 0 00000030\n",
    "index.adj": b"big a 1 1 & 1 0 00000040\nhuge a 1 1 & 1 0 00000050\n",
    "index.adv": b"well r 1 0 1 0 00000060\n",
    "noun.exc": b"banken bank\n",
    "cntlist.rev": b"bank%1:03:00:: 1 25\n",
}
TEXT = "Ko te wai, he mea nui. He awa-nui tō mātou!\nKei te 3.5 pai «koe»?\n".encode()
CONLLU = b"""# text = He wai.
1-2\tHewai\t_\t_\t_\t_\t_\t_\t_\t_
1\tHe\the\tDET\t_\t_\t2\tdet\t_\t_
2\twai\twai\tNOUN\t_\t_\t0\troot\t_\tSpaceAfter=No
3\t.\t.\tPUNCT\t_\t_\t2\tpunct\t_\t_

"""
KORP = (
    b'<corpus><sentence><w lemma="|he|">He</w><token baseform="|wai|te wai:2|">wai</token></sentence></corpus>'
)
MATRIX = np.arange(1, 10, dtype="<f4").reshape(3, 3) / 7
WORDS = ["wai", "awa_nui", "mātou"]


def tables():
    def joined(separator):
        return "".join(separator.join(row) + "\r\n" for row in USES)

    quoted = "A title\n\n" + "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in USES)
    records = [str(dict(zip(USES[0], row, strict=True))).replace("'", '"') for row in USES[1:]]
    texts = [joined("\t"), quoted, "\n".join(records), f"[{', '.join(records)}]"]
    return [*(text.encode() for text in texts), joined(";").encode("utf-16"), workbook()]


def workbook():
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(USES):
            sheet.write_row(number, 0, [int(cell) if cell.isdigit() else cell for cell in row])
    with zipfile.ZipFile(buffer) as archive:
        return {name: archive.read(name) for name in archive.namelist() if "theme" not in name}


def vectors():
    lines = "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in zip(WORDS, MATRIX, strict=True))
    binary = b"".join(
        f"{word} ".encode() + row.tobytes() + b"\n" for word, row in zip(WORDS, MATRIX, strict=True)
    )
    texts = [lines.encode(), f"3 3\n{lines}".encode()]
    pickles = [pickle.dumps((WORDS, MATRIX), protocol) for protocol in (0, 2, 5)]
    return [*texts, b"3 3\n" + binary, *pickles, {"model.txt": texts[1], "README": b"vectors"}]


def model():
    blocks = [
        np.array([9, 5, 3], "<i8"),
        np.array([[0, -1], [1, 0], [1, 1]], "i1"),
        np.array([[2, 0], [2, 1], [2, 1]], "<i4"),
        np.array([[5, 4], [5, 0], [3, 0]], "<f4"),
        MATRIX,
    ]
    records = [
        b"%b\n2\n1\n%b\n2\n%b\n" % (word.encode(), row.tobytes(), row[::-1].tobytes())
        for word, row in zip(WORDS, MATRIX, strict=True)
    ]
    return b"3 3 2\n0.1 0.0\n2\n" + b"".join(block.tobytes() for block in blocks) + b"".join(records)


def readers(home):
    """Each reader's function, which takes a path, and its samples."""

    def compiled(load):
        def read(path):
            shutil.rmtree(home, ignore_errors=True)
            load(path, language=LANGUAGE, store=Store(home))

        return read

    def draft(path):
        formats.read(formats.LexiconFile(path, "", {}, lambda: wordnet))

    wordnet = load_lexicon("wordnet")
    lists = ["bank\nrock n\n\nöl\n".encode("cp1252"), b"1. bank\n2. ice cream\n", b"bank\t12\nrock\t7\n"]
    return {
        "words": (read_words, [*tables(), *lists]),
        "uses": (lambda path: (read_uses(path), read_labels(path), read_listed(path)), tables()),
        "dictionary": (compiled(load_lexicon), [DICTIONARY, GLOSS_LIST]),
        "wiktextract": (compiled(load_lexicon), [WIKTEXTRACT]),
        "wn-lmf": (compiled(load_lexicon), [WN_LMF, {"w/w.xml": WN_LMF}]),
        "wordnet": (draft, [WORDNET]),
        "saldo-omw": (draft, [SALDO_LMF, SALDO_TAB, OMW_TAB]),
        "vectors": (compiled(load_vectors), vectors()),
        "corpus": (compiled(load_corpus), [TEXT, CONLLU, KORP, {"a.txt": TEXT, "b/c.conllu": CONLLU}]),
        "model": (compiled(load_model), [model()]),
    }
