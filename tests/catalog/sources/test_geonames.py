"""GeoNames' dumps, with invented places."""

import gzip
import io
import zipfile

import pytest

from namedrop import Entry, NamedropError
from namedrop.catalog.sources import read_entries


def row(number, name, ascii_name, others):
    fields = [number, name, ascii_name, others, 40.1, -3.1, "P", "PPL", "ES", "", "01", "", "", "", 2000, "", 600]
    return "\t".join(map(str, fields)) + "\tEurope/Madrid\t2020-01-01\n"


DUMP = row(1, "Brand", "Brand", "") + row(2, '"Old" Valdémora', '"Old" Valdemora', "VDM,Val de Mora,ba li,Вальдемора")
DUMP += row(3, "New Torre City", "New Torre City", "NTC")


@pytest.mark.parametrize("name", ["ES.txt", "ES.tsv", "ES.txt.gz", "ES.zip"])
def test_places(tmp_path, name):
    source, content = tmp_path / name, DUMP.encode()
    if name.endswith(".zip"):
        with zipfile.ZipFile(source, "w") as archive:
            archive.writestr("readme.txt", "About these files")
            archive.writestr("ES.txt", content)
    else:
        source.write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    entries = list(read_entries(source))
    assert [(entry.id, entry.name, entry.aliases) for entry in entries] == [
        ("1", "Brand", ()),
        ("2", '"Old" Valdémora', ('"Old" Valdemora', "Val de Mora", "Вальдемора")),
        ("3", "New Torre City", ("NTC",)),
    ]
    assert (entries[0].type, entries[0].popularity, entries[0].meta["country_code"]) == ("place", 2000, "ES")


def test_an_open_file():
    content = row(1, "Valdemora", "Valdemora", "Val de Mora").encode()
    assert [(entry.name, *entry.aliases) for entry in read_entries(io.BytesIO(content))] == [
        ("Valdemora", "Val de Mora")
    ]


def test_countries_and_regions(tmp_path):
    (tmp_path / "admin1CodesASCII.txt").write_text("ZZ.01\tLumbría\tLumbria\t7\n", "utf-8")
    country = "ZZ\tZZZ\t999\tZZ\tZembla\tOnhava\t10\t500\tEU\t.zz\tZZK\tKrone\t99\t\t\tzz\t8\t\t\n"
    (tmp_path / "countryInfo.txt").write_text("# A note\n" * 50 + "#ISO\tISO3\n" + country)
    assert list(read_entries(tmp_path, type="region")) == [
        Entry("Lumbría", "7", "region", ("Lumbria",), meta={"code": "ZZ.01"}),
        Entry(
            "Zembla", "8", "region", popularity=500, meta={"country_code": "ZZ", "capital": "Onhava", "continent": "EU"}
        ),
    ]


def test_a_row_that_is_cut_short_is_not_a_name(tmp_path):
    (path := tmp_path / "ES.txt").write_text(DUMP + "4\tTorrel", "utf-8")
    with pytest.raises(NamedropError, match="line 4: it is not a whole row"):
        list(read_entries(path))
