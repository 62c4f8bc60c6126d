import csv
import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from namedrop import Catalog, Entry, NamedropError, Recognizer
from namedrop.cli.main import main
from namedrop.integrations.spark import with_entities

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        pytest.skip("Java is not installed")
    sql = pytest.importorskip("pyspark.sql")
    settings = {
        "spark.ui.enabled": "false",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",  # for a quick start
        "spark.sql.execution.arrow.maxRecordsPerBatch": "3",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        with sql.SparkSession.builder.master("local[2]").config(map=settings).getOrCreate() as session:
            yield session


@pytest.fixture
def before_4_1(monkeypatch):
    """Spark 3.5 and 4.0 have no Arrow functions."""
    monkeypatch.delattr("pyspark.sql.functions.arrow_udf", raising=False)


@pytest.mark.parametrize(("command", "is_older"), [("tag", False), ("find", False), ("tag", True)])
@pytest.mark.usefixtures("shipped_model")
def test_results_equal_the_commands(spark, tmp_path, request, command, is_older):
    if is_older:
        request.getfixturevalue("before_4_1")
    posts, films = tmp_path / "posts.csv", tmp_path / "films.csv"
    posts.write_text((EXAMPLES / "posts.csv").read_text("utf-8") + "11,25/12/1984,al,😀 رأيت Dune\n", "utf-8")
    films.write_text((EXAMPLES / "films.csv").read_text("utf-8").replace("aliases", "note"), "utf-8")
    printed = CliRunner().invoke(main, [command, str(posts), "-c", str(films), "--type", "film", "--threshold", "0"])
    expected = {record["id"]: record["entities"] for record in map(json.loads, printed.stdout.splitlines())}
    recognizer = Recognizer(Catalog.load(films, type="film"), threshold=0)
    films.unlink()  # the workers can only have the catalog if it is shipped
    frame = spark.read.csv(str(posts), header=True).repartition(4)
    tagged = with_entities(frame, recognizer, catalog_only=command == "find")
    assert tagged.columns == [*frame.columns, "entities"]
    found = {post_id: json.loads(cell) for post_id, cell in tagged.selectExpr("id", "to_json(entities)").collect()}
    for entity in (entity for entities in found.values() for entity in entities):
        if "meta" in entity.get("entry", ()):
            entity["entry"]["meta"] = json.loads(entity["entry"]["meta"])
    assert found == expected
    assert found["11"][-1]["entry"]["year"] == 1984


def test_each_worker_is_a_process_that_loads_once(spark, tmp_path):
    class Noting(Recognizer):
        def __setstate__(self, state):
            with (tmp_path / "loads").open("a") as file:
                print(os.getpid(), file=file)
            super().__setstate__(state)

    class Shipped:
        def __reduce__(self):
            from pyspark import cloudpickle

            return cloudpickle.loads, (cloudpickle.dumps(Noting(["Heat"], threshold=0)),)

    frame = spark.range(0, 40, numPartitions=8).selectExpr("'saw Heat' AS text", "timestamp'2024-03-01' AS date")
    tagged = with_entities(frame, Shipped(), catalog_only=True).where("size(entities) = 1")
    assert len(tagged.collect()) == 40
    assert tagged._jdf.queryExecution().executedPlan().toString().count("ArrowEvalPython") == 1
    loads = (tmp_path / "loads").read_text().split()
    assert len(loads) == len(set(loads)) <= 2
    assert str(os.getpid()) not in loads


def test_odd_texts_and_wrong_columns(spark):
    texts = "null, '', repeat('a', 1000001), concat(cast(x'ff' AS string), ' Heat')"
    frame = spark.sql(f"SELECT explode(array({texts})) AS `post.text`, 1 AS number")
    recognizer = Recognizer(["Heat"], threshold=0)
    tagged = with_entities(frame, recognizer, text_column="post.text", catalog_only=True)
    assert [row[0] for row in tagged.select("entities.start").collect()] == [None, [], None, [2]]
    for options, message in (
        ({}, "no column 'text'"),
        ({"text_column": "number"}, "holds int"),
        ({"output_column": "Number"}, "already"),
    ):
        with pytest.raises(NamedropError, match=message):
            with_entities(frame, recognizer, **options)


@pytest.mark.parametrize("date", ["timestamp'1984-12-25 10:00:00'", "date'1984-12-25'", "'1984-12-25'", "472816800"])
def test_dates_of_each_type_and_nulls_before_spark_4_1(spark, before_4_1, date):
    frame = spark.sql(f"SELECT * FROM VALUES ('saw Dune', {date}), ('saw Dune', null), (null, null) AS t(text, date)")
    dunes = [Entry("Dune", type="film", year=year) for year in (1984, 2021)]
    tagged = with_entities(frame.coalesce(1), Recognizer(dunes, threshold=0), catalog_only=True)
    assert [row[0] for row in tagged.select("entities.entry.year").collect()] == [[1984], [2021], None]


def test_the_docs_read_line_breaks_and_quotes(spark, tmp_path):
    texts = ['she said "wow", then\nwatched Heat', "C:\\films\\", "plain"]
    with (tmp_path / "posts.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["text", "id"], *([text, number] for number, text in enumerate(texts))])
    docs = (EXAMPLES.parent / "docs" / "pipelines.md").read_text("utf-8")
    reading = re.search(r"spark\.read\.csv.*", docs)[0].replace('"posts.csv"', "path")
    posts = eval(reading, {"spark": spark, "path": str(tmp_path / "posts.csv")})
    assert [row.text for row in posts.collect()] == texts


def test_an_older_spark_is_named(monkeypatch):
    monkeypatch.setattr(pytest.importorskip("pyspark"), "__version__", "3.4.4")
    with pytest.raises(NamedropError, match=r"Spark 3\.4\.4: use Spark 3\.5"):
        with_entities(None, Recognizer())
