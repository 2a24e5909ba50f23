"""Where a study's shards are cached."""

from pathlib import Path
from typing import NamedTuple

from snakelearn.config.base import Shard, StudyOptions
from snakelearn.fingerprint import digest


class ShardStore(NamedTuple):
    folder: str
    context: str  # a hash of all but the options that a result depends on

    def key(self, options: StudyOptions) -> str:
        return digest(self.context, options.model_dump(mode="json"))

    def path(self, shard: Shard) -> str:
        return f"{self.folder}/{self.key(shard.options)}/{shard.unit}.pkl"

    def finished(self, options: StudyOptions) -> list[str]:
        return sorted(file.stem for file in Path(self.folder, self.key(options)).glob("*.pkl"))
