"""`tellset.spark` on a real cluster: a master and two executor processes on loopback."""

import os
import re
import sys
from pathlib import Path

import pages
import pyspark
import pytest
import tellset
import tellset.spark
from pyspark.sql import SparkSession, functions


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("spark")
        # Workers write below Spark's home, so they get one of their own.
        for part in Path(pyspark.__file__).parent.iterdir():
            (folder / part.name).symlink_to(part)
        patch.setenv("SPARK_HOME", str(folder))
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_LOCAL_HOSTNAME", "127.0.0.1")
        settings = {
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.scheduler.minRegisteredResourcesRatio": "1",
            "spark.scheduler.maxRegisteredResourcesWaitingTime": "300s",
            "spark.cores.max": "2",
            "spark.sql.shuffle.partitions": "4",
            "spark.sql.execution.arrow.maxRecordsPerBatch": "100",
            "spark.sql.warehouse.dir": str(folder / "warehouse"),
        }
        builder = SparkSession.builder.master("local-cluster[2,1,1024]").config(
            map=settings
        )
        with builder.getOrCreate() as session:
            yield session


@pytest.fixture(scope="module")
def records(example):
    """The example, with each stack trace in its record's row."""
    return re.split(r"\n(?=\d{4}-)", example.read_text(encoding="utf-8").rstrip("\n"))


@pytest.fixture(scope="module")
def frame(spark, records):
    return spark.createDataFrame(
        list(enumerate(records)), "row long, value string"
    ).cache()


def assert_as_printed(model, printed):
    found = [
        (each.id, each.template, each.named, each.count) for each in model.templates
    ]
    keys = "id", "template", "named", "count"
    assert found == [tuple(map(each.get, keys)) for each in printed["templates"]]


def test_tasks_run_in_two_executor_processes(spark):
    def executor(_):
        return Path(os.getcwd()).name

    assert set(spark.sparkContext.range(16, numSlices=16).map(executor).collect()) == {
        "0",
        "1",
    }


@pytest.mark.parametrize(
    ("partitions", "tree"),
    [(1, {"depth": 1}), (7, {"depth": 3, "fan_in": 2}), (64, {})],
)
def test_any_partitioning_gives_the_commands_model(frame, printed, partitions, tree):
    assert_as_printed(
        tellset.spark.learn(frame.repartition(partitions), **tree), printed
    )


def test_empty_partitions_and_nulls_change_nothing(spark, frame, printed):
    nulls = spark.createDataFrame([(-1, None), (-2, "")], frame.schema)
    lumpy = frame.union(nulls).repartition(8, functions.col("row") % 2)
    assert lumpy.rdd.glom().map(len).collect().count(0) >= 5
    assert_as_printed(tellset.spark.learn(lumpy), printed)


def test_no_partitions_give_an_empty_model(frame):
    assert tellset.spark.learn(frame.limit(0)).templates == []


def test_a_retried_task_changes_nothing(frame, printed, tmp_path):
    def fail_once(batches):
        task = pyspark.TaskContext.get()
        for number, batch in enumerate(batches):
            if (task.partitionId(), task.attemptNumber(), number) == (1, 0, 4):
                (tmp_path / "failed").touch()
                raise RuntimeError("a failure that the test causes")
            yield batch

    shaky = frame.repartition(3).mapInArrow(fail_once, frame.schema)
    assert_as_printed(tellset.spark.learn(shaky), printed)
    assert (tmp_path / "failed").exists()


def test_parsing_gives_one_machines_table(frame, records):
    model = tellset.learn(records)
    parsed = tellset.spark.parse(frame.repartition(7), model).orderBy("row").toArrow()
    assert parsed["value"].to_pylist() == records
    assert (
        parsed["parsed"].to_pylist()
        == model.parse(records).drop_columns("line").to_pylist()
    )


def test_parsing_keeps_nulls_and_repeats_rows_of_several_records(spark):
    texts = ["job 1 done\njob 2 done", None, "disk full", "job 3 done"]
    frame = spark.createDataFrame(list(enumerate(texts)), "row long, text string")
    model = tellset.learn(["job 1 done"])
    rows = (
        tellset.spark.parse(frame, model, "text").select("row", "parsed.job").collect()
    )
    assert rows == [(0, 1), (0, 2), (1, None), (2, None), (3, 3)]
    picked = tellset.spark.parse(frame, model, "text", only=model.templates[0].id)
    assert picked.select("row", "parsed.job").collect() == [(0, 1), (0, 2), (3, 3)]


def test_faults_are_raised_on_the_driver(frame):
    with pytest.raises(tellset.SettingError, match="record start"):
        tellset.spark.learn(frame, record_start="(")
    with pytest.raises(TypeError, match="bigint"):
        tellset.spark.learn(frame, "row")
    with pytest.raises(tellset.SettingError, match="into"):
        tellset.spark.parse(frame, tellset.learn([]), into="ROW")


def test_the_manual_runs(spark):
    pages.check("spark.md", spark=spark)
