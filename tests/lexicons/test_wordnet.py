import zipfile
from pathlib import PurePosixPath

import pytest

from sensemill import load_lexicon
from sensemill.errors import InputError, ResourceError
from sensemill.lexicons import Relation
from sensemill.lexicons.sense_names import SenseNames
from sensemill.resources import catalogue
from sensemill.resources.archives import members
from sensemill.resources.download import download
from tests.lexicons.helpers import draft_of, number_of, relations_of, senses_of

TINY = {
    "data.noun": "  1 A licence line\n00000020 05 n 01 animal 0 000 | a living thing\n"
    '00000070 05 n 02 dog 0 Canis_familiaris 0 001 @ 00000020 n 0000 | a pet; "the dog barked"\n',
    "index.noun": "animal n 1 0 1 0 00000020\ncanis_familiaris n 1 0 1 0 00000070\ndog n 1 1 @ 1 1 00000070\n",
    "cntlist.rev": "dog%1:05:00:: 1 42\n",
    **{f"{kind}.{name}": "" for kind in ("data", "index") for name in ("verb", "adj", "adv")},
}


def folder_of(files, folder):
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def files(home):
    archive = download(catalogue.find("wordnet"), home / "downloads")
    found = members(archive, lambda name: "wordnet-3.0/" in name)
    return {PurePosixPath(name).name: data.decode("latin-1") for name, data in found.items()}


def test_every_sense_key_has_the_synset_and_count_of_princetons_index(wordnet, files):
    theirs = {
        key: (offset, int(count)) for key, offset, _, count in map(str.split, files["index.sense"].splitlines())
    }
    offsets = (id[:8] for id in wordnet.ids.take(wordnet.senses.values))
    ours = dict(zip(wordnet.keys, zip(offsets, wordnet.counts.tolist(), strict=True), strict=True))
    # Spellings with a hyphen and with a space share one sense, which has the higher of their counts.
    assert len(theirs) - 200 < len(ours)
    assert all(ours[key] == theirs[key] for key in ours if key.partition("%")[0].isalpha())
    ids = SenseNames(wordnet, lambda: wordnet).ids_of(theirs)
    assert [key for key, (offset, _) in theirs.items() if ids.get(key, "")[:8] != offset] == []
    assert len(wordnet.ids) == 117_659
    assert list(wordnet.wordnet_ids) == list(wordnet.ids)


def test_a_synset_has_its_gloss_examples_and_relations_both_ways(wordnet):
    bank = number_of(wordnet, "08420278-n")
    assert senses_of(wordnet, "bank", "n")[:2] == ["09213565-n", "08420278-n"]
    assert wordnet.glosses[bank].startswith("a financial institution that accepts deposits")
    assert wordnet.examples[bank].splitlines()[0] == "he cashed a check at the bank"
    assert (Relation.HYPERNYM, "08054721-n") in relations_of(wordnet, "08420278-n")
    assert (Relation.HYPONYM, "08420278-n") in relations_of(wordnet, "08054721-n")


def test_debians_shifted_offsets_come_back_as_princetons(wordnet, tmp_path):
    def shifted(id):
        offset, pos = int(id[:8]), id[-1]
        shift = {"v": 18 * (613018 <= offset < 2422967), "a": offset >= 1681477}.get(pos, 0)
        return f"{offset + shift:08}-{pos}"

    moved = {id: shifted(id) for id in wordnet.ids if shifted(id) != id}
    assert [sum(id.endswith(pos) for id in moved) for pos in "va"] == [9026, 8946]
    # Bare synsets are enough to tell the build.
    tiny = dict.fromkeys(TINY, "")
    for name, pos in {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}.items():
        lines = (f"{shifted(id)[:8]} 05 {pos} 01 w 0 000 | {id}\n" for id in wordnet.ids if id[-1] == pos)
        tiny[f"data.{name}"] = "".join(lines)
    draft = draft_of(folder_of(tiny, tmp_path / "debian"))
    assert all(id == synset.gloss == synset.wordnet for id, synset in draft.synsets.items())


def test_another_release_keeps_its_offsets_to_itself(wordnet, tmp_path):
    other = load_lexicon(folder_of(TINY, tmp_path / "dict"))
    assert senses_of(other, "Canis familiaris") == ["00000070-n"]
    assert other.counts.sum() == 42
    assert not any(other.wordnet_ids)
    with pytest.raises(ResourceError, match=r"not those of 3\.0"):
        load_lexicon([wordnet.resource, other.resource])


def test_a_zip_archive_with_windows_line_ends_reads_like_the_folder(tmp_path):
    with zipfile.ZipFile(tmp_path / "wordnet.zip", "w") as archive:
        for name, text in TINY.items():
            archive.writestr(f"wordnet/{name}", text.replace("\n", "\r\n"))
    assert draft_of(tmp_path / "wordnet.zip") == draft_of(folder_of(TINY, tmp_path / "dict"))


def test_damage_is_reported_with_its_file_and_line(tmp_path):
    with pytest.raises(InputError, match=r"data\.noun, line 3: the line is damaged"):
        draft_of(folder_of(TINY | {"data.noun": TINY["data.noun"][:-45]}, tmp_path / "cut"))
    with pytest.raises(InputError, match=r"lacks index\.noun"):
        draft_of(folder_of({n: text for n, text in TINY.items() if n != "index.noun"}, tmp_path / "partial"))


def test_a_capital_spelling_has_every_synset_that_lists_it(wordnet):
    assert senses_of(wordnet, "Sun", "n") == ["09450163-n", "15163797-n"]


def test_an_offset_that_is_no_number_is_damage(tmp_path):
    files = TINY | {"data.noun": TINY["data.noun"] + "@0000099 05 n 01 cat 0 000 | a pet\n"}
    with pytest.raises(InputError, match="line 4"):
        draft_of(folder_of(files, tmp_path / "dict"))


def test_a_nameless_member_of_an_archive_is_passed_over(tmp_path):
    with zipfile.ZipFile(tmp_path / "it.zip", "w") as archive:
        for name in ("a", "b"):
            archive.writestr(info := zipfile.ZipInfo(name), "text")
        info.filename = ""
    assert list(members(tmp_path / "it.zip", lambda name: True)) == ["a"]
