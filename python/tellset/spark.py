"""Learns and parses a column of a Spark DataFrame. Every executor needs this package.

A DataFrame has no order, so no row continues another: keep a stack trace in its record's row.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, Unpack

import pyarrow as pa
import pyarrow.compute as pc
from pyspark import TaskContext
from pyspark.sql import Column, DataFrame, functions, types
from pyspark.sql.pandas.types import from_arrow_schema

from . import _native, _sources
from ._model import Model, learned
from ._sources import Options
from .errors import SettingError

__all__ = ["learn", "parse"]

_SHARDS = "part long, shard binary"
# Enough rows to tell how times are written.
_TYPING_ROWS = 1000


def _text(frame: DataFrame, column: str | Column) -> Column:
    text = frame[column] if isinstance(column, str) else column
    kind = frame.select(text).schema[0].dataType
    if not isinstance(kind, types.StringType | types.BinaryType):
        raise TypeError(f"a column holds strings or bytes, not {kind.simpleString()}")
    return text


def _shard_row(part: int, shard: bytes) -> pa.RecordBatch:
    return pa.record_batch({"part": [part], "shard": [shard]})


def learn(
    frame: DataFrame,
    column: str | Column = "value",
    *,
    fan_in: int = 32,
    depth: int = 2,
    **options: Unpack[Options],
) -> Model:
    """The model that one machine would learn from the rows, however they are partitioned.

    Each partition is summarised where it lies. The summaries are merged in a tree of `depth`
    levels, the last of which is the driver; a node of the others merges `fan_in` of them.
    """
    if fan_in < 2 or depth < 1:
        raise SettingError("fan_in must be at least 2, and depth at least 1")
    given = _sources.keywords(options)
    # Wrong options fail here, and not in every task.
    _native.merge_shards([], given)

    def summarise(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        shard = _native.shard_of_rows(
            {"arrays": (batch[0] for batch in batches)}, given
        )
        task = TaskContext.get()
        yield _shard_row(task.partitionId() if task else 0, shard)

    def merge(group: pa.Table) -> pa.Table:
        # The order only keeps line numbers in the order of the partitions.
        shards = (shard.as_py() for shard in group.sort_by("part")["shard"])
        row = _shard_row(group["node"][0].as_py(), _native.merge_shards(shards, given))
        return pa.Table.from_batches([row])

    shards = frame.select(_text(frame, column)).mapInArrow(summarise, _SHARDS)
    for _ in range(depth - 1):
        nodes = shards.withColumn("node", functions.expr(f"part div {fan_in:d}"))
        shards = nodes.groupBy("node").applyInArrow(merge, _SHARDS)
    whole = _native.merge_shards(
        (row["shard"] for row in sorted(shards.collect())), given
    )
    return learned(_native.Model.from_bytes(whole))


@lru_cache(maxsize=1)
def _unpacked(model: bytes) -> _native.Model:
    """Tasks of one worker share the model, and what it has cached."""
    return _native.Model.from_bytes(model)


def _for_spark(parsed: pa.Table) -> pa.Table:
    """Without the batch's own row numbers, and with durations as fine as Spark holds them."""
    parsed = parsed.drop_columns("line")
    fields = [
        each.with_type(pa.duration("us")) if pa.types.is_duration(each.type) else each
        for each in parsed.schema
    ]
    return parsed.cast(pa.schema(fields), safe=False)


def parse(
    frame: DataFrame,
    model: Model,
    column: str | Column = "value",
    *,
    only: str | Iterable[str] = (),
    into: str = "parsed",
) -> DataFrame:
    """`frame` with one more column, `into`: a struct of the columns of `Model.parse`.

    A row without a record gets nulls, and a row of several records is repeated. `only` keeps the
    rows and fields of the templates whose ids start so. The first rows are read at once, to see
    how times are written.
    """
    if into.lower() in map(str.lower, frame.columns):
        raise SettingError(
            f"there is a column {into!r} already: name another with `into`"
        )
    text, ids = _text(frame, column), _sources.strings(only)
    first = [
        row[0] for row in frame.select(text).dropna().limit(_TYPING_ROWS).collect()
    ]
    lines = (row if isinstance(row, str) else bytes(row) for row in first)
    sample = _sources.table(model._native.parse_rows(_sources.sort(lines), ids, None))
    like, fields = sample.schema, from_arrow_schema(_for_spark(sample).schema, True)
    packed = model.to_bytes()
    # Spark Connect has no broadcasts, and ships the model with the function.
    context = getattr(frame.sparkSession, "sparkContext", None)
    shared: Any = context.broadcast(packed) if context else packed

    def rows(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        native = _unpacked(getattr(shared, "value", shared))
        for batch in batches:
            *_, texts = batch.columns
            parsed = _sources.table(
                native.parse_rows({"arrays": iter([texts])}, ids, like)
            )
            kept = pa.Table.from_batches([batch]).remove_column(batch.num_columns - 1)
            if parsed.num_rows != batch.num_rows or ids:
                kept = kept.take(pc.subtract(parsed["line"], 1))
            if parsed.num_rows:
                yield from kept.append_column(
                    into, _for_spark(parsed).to_struct_array()
                ).to_batches()

    schema = types.StructType([*frame.schema, types.StructField(into, fields)])
    return frame.withColumn(into, text).mapInArrow(rows, schema)
