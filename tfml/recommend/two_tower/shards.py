"""More ratings than memory holds: dealt into shards on disk, each a fair sample of the whole.

A stream sorted by user would teach the towers one user at a time, and no shuffle buffer that fits
in memory can undo that. A pair's shard depends on the pair alone, so the order of the stream
changes nothing, and the repeats of a pair meet.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from tfml._deferred import tf
from tfml.recommend.data.ids import encode_ids
from tfml.recommend.data.ratings import Ratings, kind_of, merge_repeats
from tfml.recommend.data.scale import check_scale
from tfml.recommend.two_tower.streams import Numbering, pair_hashes, read_chunks

SHARD = 2**19  # About this many ratings are in memory at a time.
RECORD = np.dtype([("user", np.int32), ("item", np.int32), ("y", np.float64)])


class Shards(Sequence[Ratings]):
    """Stands in for a list of ``Ratings``, and reads each from its file when it is asked for."""

    def __init__(self, paths: list[Path], users: np.ndarray, items: np.ndarray) -> None:
        self.paths, self.users, self.items = paths, users, items

    def __len__(self) -> int:
        return len(self.paths)

    def __getitem__(self, k: Any) -> Any:
        records = np.fromfile(self.paths[k], RECORD)
        return Ratings(
            self.users, self.items, *(records[name].copy() for name in ("user", "item", "y"))
        )

    def change(self, function: Callable[[Ratings], Ratings]) -> None:
        """Rewrite every shard."""
        for path, shard in zip(self.paths, self, strict=True):
            new = function(shard)
            path.write_bytes(_records(new.user, new.item, new.y).tobytes())
        self.users, self.items = new.users, new.items


def read_stream(stream: tf.data.Dataset, folder: Path) -> tuple[Shards, str]:
    """``read_ratings`` for a stream. The shards are written to ``folder``."""
    numberings, log, kinds = (Numbering("user"), Numbering("item")), folder / "log", set()
    with log.open("wb") as file:
        for user, item, y in read_chunks(stream, *numberings):
            file.write(_records(user, item, y).tobytes())
            kinds.add(kind_of(y))
    (user_at, users), (item_at, items) = (encode_ids(n.numbers, n.role) for n in numberings)

    count = math.ceil(log.stat().st_size / RECORD.itemsize / SHARD)
    paths = [folder / f"shard {k}" for k in range(count)]
    with log.open("r+b") as file:
        for k in reversed(range(count)):  # From the end, so the log shrinks as the shards grow.
            file.seek(start := k * SHARD * RECORD.itemsize)
            records = np.frombuffer(file.read(), RECORD)
            file.truncate(start)
            _deal(_records(user_at[records["user"]], item_at[records["item"]], records["y"]), paths)
    shards = Shards([path for path in paths if path.stat().st_size], users, items)
    for shard in shards:  # Each is a fair sample of the whole.
        check_scale(shard.y)
    shards.change(merge_repeats)
    return shards, max(kinds, key=["likes", "binary", "ratings"].index)


def _deal(records: np.ndarray, paths: list[Path]) -> None:
    shard = (pair_hashes(records["user"], records["item"]) % len(paths)).astype(np.intp)
    ends = np.cumsum(np.bincount(shard, minlength=len(paths)))
    for path, share in zip(paths, np.split(records[np.argsort(shard)], ends[:-1]), strict=True):
        with path.open("ab") as file:
            file.write(share.tobytes())


def _records(user: np.ndarray, item: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.rec.fromarrays([user, item, y], dtype=RECORD)
