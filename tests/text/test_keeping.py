"""Getting the model, saving a reading, and reading on the command line or on a cluster."""

import io
import os
import shutil
import subprocess
import sys
from concurrent.futures import Executor
from pathlib import Path

import pandas as pd
import pytest

import abcft_core as ab
from abcft_core.cli.main import main
from abcft_core.library.text_reader import TextReader
from abcft_core.text import language_model
from abcft_core.text.dask_cluster import dask_executor
from abcft_core.text.language_model import LanguageModel, _cached
from tests.text.conftest import ASPECTS, SENTENCES, load, reviews


@pytest.fixture
def saved(tmp_path):
    reviews().to_csv(tmp_path / "spring.csv", index=False)
    library = ab.Library()
    library.save(load(tmp_path / "spring.csv", name="spring"), tmp_path / "spring.csv")
    return library.open("spring"), library.text("spring")


def test_a_reading_is_saved_and_only_new_text_is_embedded(saved, embedded):
    data, store = saved
    assert store.open(data) is None
    said = store.read(data, ASPECTS)
    assert ab.mentions(ab.Library().text("spring").open(data)).equals(ab.mentions(said))
    old = set(ab.mentions(said)["quote"])
    assert old <= set(embedded)

    embedded.clear()
    more = reviews(41)
    more.loc[40, "text"] = "The sauna was lovely."
    assert store.open(load(more)) is None
    again = store.read(load(more), store.settings()[0].add("Spa", "sauna"))
    assert ab.mentions(again, aspect="Spa")["quote"].tolist() == ["The sauna was lovely."]
    assert "The sauna was lovely." in embedded and not old & set(embedded)


def test_corrections_outlast_a_rename_a_remap_and_a_damaged_reading(saved, said):
    data, store = saved
    store.save(data, said)
    first = ab.mentions(said, aspect="Pool", sentiment=1).iloc[0]
    store.correct(data, first["mention"], sentiment=-1)
    assert ab.mentions(store.open(data)).query("corrected")["sentiment"].tolist() == [-1]

    (store.folder / "mentions.arrow").write_bytes(b"ARROW1")
    assert store.open(data) is None
    ab.Library().remap("spring", data, {})
    again = store.read(data, store.settings()[0].rename("Pool", "Swimming"))
    found = ab.mentions(again).query("corrected")[["review_id", "aspect", "sentiment"]]
    assert found.to_numpy().tolist() == [[first["review_id"], "Swimming", -1]]


def test_an_append_keeps_the_reading_and_embeds_only_new_text(saved, embedded, tmp_path, capsys):
    data, store = saved
    first = ab.mentions(store.read(data, ASPECTS), aspect="Pool", sentiment=1).iloc[0]
    store.correct(data, first["mention"], sentiment=-1)
    more = reviews(42)[38:].assign(
        text=lambda rows: rows["text"].mask(rows.index > 39, "Rude staff.")
    )
    more[:3].to_csv(tmp_path / "summer.csv", index=False)
    more.to_csv(tmp_path / "autumn.csv", index=False)

    embedded.clear()
    main(["library", "append", "spring", str(tmp_path / "summer.csv")])
    assert "Rude staff." in embedded and not set(SENTENCES) & set(embedded)
    said = store.open(ab.Library().open("spring"))
    assert (len(said), said.aspects) == (41, tuple(ASPECTS))
    assert ab.mentions(said).query("corrected")["review_id"].tolist() == [first["review_id"]]

    # Appended in another way, the set is not reported on as if it had no text reading.
    ab.Library().append("spring", tmp_path / "autumn.csv")
    main(["report", "spring", "-o", str(tmp_path / "report.html")])
    assert "brought up to date" in capsys.readouterr().err
    assert len(store.open(ab.Library().open("spring"))) == 42


def test_the_dashboard_reads_what_has_changed_by_itself(saved, said):
    data, store = saved
    reading, more = TextReader(store), load(reviews(41))
    reading.catch_up(more)
    assert reading.job is None  # Nobody has asked for a reading.
    store.save(data, said)
    reading.catch_up(more)
    reading.job.wait()
    assert (len(reading.open(more)), reading.open(more).aspects) == (41, said.aspects)


@pytest.fixture
def own_model(model, tmp_path, monkeypatch):
    """A folder with the encoder, on a machine that has no default one and must not fetch it."""
    folder, converted = tmp_path / "own model", model.prepare()
    shutil.copytree(model.folder or _cached(), folder, copy_function=linked)
    monkeypatch.setenv("ABCFT_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("ABCFT_MODEL", raising=False)
    shutil.copytree(converted, LanguageModel(folder).converted, copy_function=linked)
    monkeypatch.setattr(language_model, "_cached", lambda: None)
    monkeypatch.setattr(language_model, "_download", lambda _: pytest.fail("it was downloaded"))
    return folder


def linked(source, target):
    """The weights are too large to copy. Vectors are copied, since a test adds to them."""
    if (source := Path(source).resolve()).stat().st_size > 10**8:
        Path(target).symlink_to(source)
    else:
        shutil.copy(source, target)


def test_a_set_goes_on_with_the_model_that_it_was_read_with(saved, own_model, tmp_path, capsys):
    def append(count):
        reviews(count).to_csv(file := tmp_path / f"{count}.csv", index=False)
        main(["library", "append", "spring", str(file)])

    def reading():
        return saved[1].open(ab.Library().open("spring"))

    main(["extract", "spring", "--aspect=Food=breakfast", f"--model={own_model}"])
    append(41)
    said = reading()
    assert (len(said), said.mentions.model) == (41, str(own_model))
    assert ab.extract_aspects(said).mentions.model == str(own_model)

    reader, more = TextReader.temporary(saved[1]), load(reviews(42))
    assert reader.read(more, reader.chosen()).mentions.model == str(own_model)
    reader.catch_up(most := load(reviews(43)))
    reader.job.wait()
    assert reader.open(most).mentions.model == str(own_model)

    moved = own_model.rename(tmp_path / "moved")
    with pytest.raises(SystemExit):
        append(42)
    assert f"with the model in {str(own_model)!r}, which is not there" in capsys.readouterr().err
    main(["extract", "spring", f"--model={moved}"])
    assert (len(reading()), reading().mentions.model) == (42, str(moved))
    assert saved[1].model("default") == LanguageModel()


def test_extract_starts_from_the_last_reading(model, saved, capsys):
    def run(*options):
        main(["extract", "spring", *options, "--format=csv"])
        return pd.read_csv(io.StringIO(capsys.readouterr().out), index_col="aspect")

    assert run("--aspect=Food=breakfast", "--aspect=Pool").loc["Food", "reviews"] == 40
    table = run("--rename=Food=Meals", "--add=Staff=receptionist", "--drop=Pool")
    assert tuple(table.index) == saved[1].open(saved[0]).aspects == ("Meals", "Staff")
    assert "ontbijt" in run("--suggest").loc["Food"].to_csv()


def test_offline_is_one_clear_line(tmp_path):
    reviews().to_csv(tmp_path / "a.csv", index=False)
    away = {"HF_HUB_OFFLINE": "1", "ABCFT_MODEL": ""}
    away |= {"HF_HUB_CACHE": str(tmp_path), "ABCFT_CACHE": str(tmp_path)}
    command = [sys.executable, "-m", "abcft_core.cli.main", "extract", tmp_path / "a.csv"]
    run = subprocess.run(command, env=os.environ | away, capture_output=True, text=True)
    assert run.returncode == 1
    assert "(480 MB), which could not be downloaded" in run.stderr.splitlines()[-1]


def test_a_model_comes_from_a_folder_without_torch(model, tmp_path, monkeypatch):
    monkeypatch.setenv("ABCFT_CACHE", str(tmp_path / "cache"))
    with pytest.raises(ab.ModelUnavailableError, match=r"has no config\.json"):
        LanguageModel.named(tmp_path).prepare()
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        (tmp_path / name).write_text("{}")
    with pytest.raises(ab.ModelUnavailableError, match="BERT"):
        LanguageModel.named(tmp_path).prepare()
    monkeypatch.setitem(sys.modules, "torch", None)
    own = LanguageModel.named(model.folder or _cached())
    assert (own.download_mb, own.width) == (0, 384)


@pytest.mark.parametrize("address", ["no:such:form", "carrier-pigeon://127.0.0.1:1"])
def test_a_malformed_scheduler_address_is_one_line(address):
    with pytest.raises(ab.AbcftError, match="Check the address"), dask_executor(address):
        pass


def test_a_cluster_reads_the_same_though_a_worker_dies(said, data, tmp_path, monkeypatch):
    from distributed import LocalCluster

    monkeypatch.setattr("abcft_core.text.vectors._TASK", 2)
    local = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
        victim, killed = cluster.workers[0].pid, []

        def kill(share, step):
            if step.startswith("Reading the text") and not killed:
                killed.append(os.kill(victim, 9))

        with dask_executor(cluster.scheduler_address) as executor:
            assert isinstance(executor, Executor)
            options = {"cache": tmp_path, "executor": executor, "progress": kill}
            again = ab.extract_aspects(data, ASPECTS, **options)
    assert killed
    assert ab.mentions(again).equals(ab.mentions(said))
    assert ab.themes(again).equals(ab.themes(said))
