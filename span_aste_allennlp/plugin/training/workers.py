"""AllenNLP's `multiprocess` loader over our readers, which give every process every instance."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from allennlp.data import DataLoader, DatasetReader, Instance
from allennlp.data.data_loaders import MultiProcessDataLoader

from span_aste_allennlp.plugin.dataset_readers.segments import SegmentReader, TrainingFiles


class _Share(DatasetReader):
    """The instances that fall to this data worker of this process."""

    def __init__(self, reader: SegmentReader) -> None:
        super().__init__(manual_distributed_sharding=True, manual_multiprocess_sharding=True)
        self.reader = reader

    def _read(self, file_path: Any) -> Iterable[Instance]:
        instances = self.reader.read(file_path)
        # Uneven shares would lose dev sentences, so each process scores all of those.
        if (process := self.get_distributed_info()) and isinstance(file_path, TrainingFiles):
            instances = islice(instances, process.global_rank, None, process.world_size)
        if worker := self.get_worker_info():
            instances = islice(instances, worker.id, None, worker.num_workers)
        return instances


@DataLoader.register("multiprocess", exist_ok=True)
class SharingLoader(MultiProcessDataLoader):
    def __init__(self, reader: DatasetReader, data_path: Any, **kwargs: Any) -> None:
        shared = _Share(reader) if isinstance(reader, SegmentReader) else reader
        super().__init__(shared, data_path, **kwargs)
