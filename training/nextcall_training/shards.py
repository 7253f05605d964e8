"""Examples in Parquet files, streamed in blocks so that memory does not grow with the corpus."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from nextcall_model import pieces
from nextcall_model.encoding import SIGNALS, Inputs
from nextcall_training.examples import Example
from nextcall_training.files import whole_file

BLOCK_EXAMPLES = 256
_ARRAYS = {
    "history": (np.uint32, (-1, pieces.CALL_PIECES)),
    "site": (np.uint32, (pieces.SITE_SLOTS, pieces.SLOT_PIECES)),
    "candidates": (np.uint32, (-1, pieces.CANDIDATE_PIECES)),
    "signals": (np.uint8, (-1, len(SIGNALS))),
    "strongest": (np.uint8, (len(SIGNALS),)),
    "offsets": (np.float32, (-1,)),
}
_SCHEMA = pa.schema([("kind", pa.string()), ("answer", pa.int32()), *((name, pa.binary()) for name in _ARRAYS)])


class Block(NamedTuple):
    shard: Path
    row_group: int
    size: int


def write_shard(path: Path, examples: Iterable[Example]) -> None:
    remaining = iter(examples)
    with (
        whole_file(path) as file,
        pq.ParquetWriter(file, _SCHEMA, compression="zstd", use_dictionary=False, write_statistics=False) as out,
    ):
        while block := list(islice(remaining, BLOCK_EXAMPLES)):
            rows = [(e.kind, e.answer, *(array.tobytes() for array in (*e.inputs, e.offsets))) for e in block]
            out.write_table(pa.table(list(map(list, zip(*rows, strict=True))), schema=_SCHEMA))


def blocks_of(shards: Iterable[Path]) -> list[Block]:
    described = ((shard, pq.read_metadata(shard)) for shard in shards)
    return [Block(s, group, m.row_group(group).num_rows) for s, m in described for group in range(m.num_row_groups)]


def read_block(block: Block) -> Iterator[Example]:
    columns = _read_columns(block, _SCHEMA.names)
    for kind, answer, *blobs in zip(*columns, strict=True):
        *inputs, offsets = (
            np.frombuffer(b, type_).reshape(shape) for b, (type_, shape) in zip(blobs, _ARRAYS.values(), strict=True)
        )
        yield Example(kind, Inputs(*inputs), answer, offsets)


def pieces_in(block: Block) -> NDArray[np.uint32]:
    columns = _read_columns(block, ["history", "site", "candidates"])
    return np.unique(np.frombuffer(b"".join(blob for column in columns for blob in column), np.uint32))


def _read_columns(block: Block, names: Sequence[str]) -> list[list[Any]]:
    with pq.ParquetFile(block.shard) as file:
        return [column.to_pylist() for column in file.read_row_group(block.row_group, names, use_threads=False)]
