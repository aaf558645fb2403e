"""The registered predictor."""

from allennlp.common import JsonDict
from allennlp.data import DatasetReader, Instance
from allennlp.models import Model
from allennlp.predictors import Predictor
from overrides import overrides

from span_aste_allennlp.formats.files.json_items import to_json
from span_aste_allennlp.pipeline.labelling import Pipeline

_CPU_BATCH_PIECES = 512
_GPU_BATCH_PIECES = 8192


@Predictor.register("span_aste")
class RecordPredictor(Predictor):
    """Takes a record and gives it back with what the model finds."""

    def __init__(self, model: Model, dataset_reader: DatasetReader, frozen: bool = True) -> None:
        super().__init__(model, dataset_reader, frozen)
        self.pipeline = Pipeline(
            dataset_reader.segmenter,
            model.network.encoder.splitter,
            model.predict_arrays,
            model.task,
            model.network.max_span_width,
            _CPU_BATCH_PIECES if self.cuda_device < 0 else _GPU_BATCH_PIECES,
        )

    @property
    def model(self) -> Model:
        return self._model

    def predict(self, text: str) -> JsonDict:
        return self.predict_json({"text": text})

    @overrides
    def predict_json(self, inputs: JsonDict) -> JsonDict:
        return self.predict_batch_json([inputs])[0]

    @overrides
    def predict_batch_json(self, inputs: list[JsonDict]) -> list[JsonDict]:
        return list(self.pipeline.extract(inputs))

    @overrides
    def predict_instance(self, instance: Instance) -> JsonDict:
        return self.predict_batch_instance([instance])[0]

    @overrides
    def predict_batch_instance(self, instances: list[Instance]) -> list[JsonDict]:
        """The whole record that each instance came from."""
        return self.predict_batch_json(
            [
                item["sources"].metadata[1] or {"tokens": item["segments"].segment.words}
                for item in instances
            ]
        )

    @overrides
    def dump_line(self, outputs: JsonDict) -> str:
        return to_json(outputs) + "\n"
