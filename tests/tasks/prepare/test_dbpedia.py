"""Which files `dbpedia` stands for, on the Databus and in mirrors."""

import bz2
from urllib.parse import quote

import pytest

from numkb.config.settings import PullSettings
from numkb.engine.scheduler import run_steps
from numkb.errors import NotFetched, NumkbError
from numkb.storage.store import Store
from numkb.tasks.dag import select
from numkb.tasks.prepare.pull.sources import dump_files
from tests.helpers import ntriples, settings_for
from tests.servers.databus import GROUPS, TYPES, on_download_server, release, serving


def files_of(version, languages=("en",)):
    return list(release(version, lambda artifact, language: f"{artifact} {version} {language}".encode(), languages))


def wanted(version, language="en"):
    return [f"{artifact} {version} {language}" for artifact in GROUPS]


@pytest.fixture
def bus():
    with serving() as server:
        yield server


@pytest.fixture
def pull(bus, tmp_path):
    def run(**settings):
        settings = PullSettings(dumps=["dbpedia"], databus=bus.url, retries=0, **settings)
        return [file.path.read_text() for file in dump_files(settings, Store(tmp_path / "store"))]

    return run


def write(folder, name, content):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(content)


@pytest.mark.parametrize("version", TYPES)
def test_each_release_gives_its_own_files_and_never_the_transitive_one(bus, pull, version):
    for each in TYPES:
        bus.publish(files_of(each, ["de", "en", "eo"]))
    assert pull(dbpedia_version=version) == wanted(version)


@pytest.mark.parametrize("compacts", [True, False])
def test_latest_is_the_newest_release_that_has_every_file(bus, pull, compacts):
    bus.compacts = compacts
    bus.publish(files_of("2020.10.01", ["en", "zh", "zh_yue"]))
    assert pull(dbpedia_language="zh") == wanted("2020.10.01", "zh")
    bus.publish(files_of("2021.12.01", ["en", "zh_yue"]))
    bus.publish(file for file in files_of("2022.03.01") if "=specific" not in file[2])
    bus.publish(file for file in files_of("2022.09.01") if file[0] != "labels")
    bus.publish(file for file in files_of("2022.12.01") if file[0] == "labels")
    assert pull() == wanted("2021.12.01")
    assert pull(dbpedia_language="zh") == wanted("2020.10.01", "zh")
    assert pull(dbpedia_language="zh_yue") == wanted("2021.12.01", "zh_yue")
    bus.publish(files_of("2022.03.01"))
    assert pull() == wanted("2022.03.01")


def test_what_the_databus_lacks_is_named_before_any_download(bus, pull):
    with pytest.raises(NumkbError, match=r"no artifact dbpedia/generic/labels\. Check pull\.databus"):
        pull()
    bus.publish(files_of("2021.12.01"))
    bus.publish(file for file in files_of("2022.12.01") if "=specific" not in file[2])
    bus.publish(file for file in files_of("2022.01.01") if file[0] != "labels")
    for settings, message in [
        ({"dbpedia_language": "fr"}, "no release of DBpedia with all 5 files for lang=fr"),
        ({"dbpedia_version": "2022.12.01"}, "lists no instance-types_inference=specific_lang=en"),
        ({"dbpedia_version": "2022.01.01"}, r"lists no labels_lang=en.*: 2022\.12\.01, 2021\.12\.01\."),
    ]:
        with pytest.raises(NumkbError, match=message):
            pull(**settings)
    assert bus.downloads() == []


def test_the_listed_checksum_is_verified(bus, pull, tmp_path):
    bus.publish(files_of("2022.12.01"))
    with pytest.raises(NotFetched):  # The pages are read, and kept.
        dump_files(PullSettings(dumps=["dbpedia"], databus=bus.url), Store(tmp_path / "store"), fetch=False)
    bus.stored = dict.fromkeys(bus.stored, b"swapped")
    with pytest.raises(NumkbError, match="sha256 checksum"):
        pull()


def test_nothing_is_downloaded_twice_though_the_databus_is_down_or_its_pages_are_damaged(bus, pull, tmp_path):
    bus.publish(files_of("2022.12.01"))
    assert pull() == wanted("2022.12.01")
    bus.down = True
    assert pull() == wanted("2022.12.01")
    bus.down = False
    for damage in (lambda text: "", lambda text: "{}", lambda text: text.replace('sum": "', 'sum": "0')):
        for page in tmp_path.glob("store/cache/databus/*"):
            page.write_text(damage(page.read_text()))
        assert pull() == wanted("2022.12.01")
    assert len(bus.downloads()) == 5


def test_a_bzip2_id_is_parsed(bus, tmp_path):
    def content(artifact, language):
        return bz2.compress(ntriples(f'dbr:{artifact} dbo:size "2"^^xsd:integer').encode())

    bus.publish(release("2021.03.01", content))
    run_steps(settings_for("dbpedia", pull={"databus": bus.url}), store := Store(tmp_path), select(until="parse"))
    assert store.current("parse").manifest.tables[0].rows[1][0].startswith("instance-types_inference=specific")
    assert store.current("parse").manifest.counts["triples"] == 5


SPELLINGS = {
    "as listed": str,
    "as served": on_download_server,
    "escaped": quote,
    "reordered": lambda name: name.replace("inference=specific_lang=en", "lang=en_inference=specific"),
    "gzipped": lambda name: name.rpartition(".")[0] + ".gz",
    "unpacked": lambda name: name.rpartition(".")[0],
}


@pytest.mark.parametrize("version", TYPES)
def test_a_folder_may_hold_any_release_under_any_spelling(bus, pull, tmp_path, version):
    for spelling, spell in SPELLINGS.items():
        for _, _, name, content in files_of(version, ["de", "en"]):
            write(tmp_path / spelling, spell(name), content)
        assert pull(mirror=str(tmp_path / spelling)) == wanted(version), spelling
    assert bus.asked == []


@pytest.mark.parametrize("version", ["2016.10.01", "2021.03.01", "2021.06.01", "2022.12.01"])
def test_a_url_may_hold_any_release(bus, pull, version):
    bus.stored |= {f"/mirror/{name}": content for _, _, name, content in files_of(version)}
    assert pull(mirror=f"{bus.url}/mirror") == wanted(version)
    assert all(path.startswith("/mirror/") for path in bus.asked)


def test_a_mirror_with_only_the_transitive_types_lacks_them(bus, pull, tmp_path):
    for _, _, name, content in files_of("2022.12.01"):
        if "=specific" not in name:
            write(tmp_path / "mirror", name, content)
            bus.stored[f"/mirror/{name}"] = content
    for mirror in (str(tmp_path / "mirror"), f"{bus.url}/mirror"):
        with pytest.raises(NumkbError, match=r"lacks instance-types_inference=specific_lang=en\.ttl\.bz2"):
            pull(mirror=mirror)


@pytest.mark.parametrize("layout", ["{version}", "{artifact}/{version}", "{group}/{artifact}/{version}"])
def test_a_folder_with_several_releases_gives_one(pull, tmp_path, layout):
    files = [*files_of("2019.09.01"), *files_of("2021.12.01"), *files_of("2022.12.01")[1:]]
    for artifact, version, name, content in files:
        folder = tmp_path / "mirror" / layout.format(group=GROUPS[artifact], artifact=artifact, version=version)
        write(folder, on_download_server(name), content)
    assert pull(mirror=str(tmp_path / "mirror")) == wanted("2021.12.01")
    assert pull(mirror=str(tmp_path / "mirror"), dbpedia_version="2019.09.01") == wanted("2019.09.01")
    with pytest.raises(NumkbError, match="lists no labels_lang=en"):
        pull(mirror=str(tmp_path / "mirror"), dbpedia_version="2022.12.01")
