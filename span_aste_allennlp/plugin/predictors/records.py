"""The registered predictor."""

from dataclasses import replace

from allennlp.common import JsonDict
from allennlp.data import DatasetReader, Instance
from allennlp.models import Model
from allennlp.predictors import Predictor
from overrides import overrides

from span_aste_allennlp.errors import InputError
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
        sources = [instance["sources"].metadata for instance in instances]
        return self.predict_batch_json(
            [record or {"tokens": segment.words} for segment, record, _ in sources]
        )

    @overrides
    def _json_to_instance(self, json_dict: JsonDict) -> Instance:
        """An instance is one segment, so the text is not split into sentences here."""
        segments = replace(self.pipeline.segmenter, split_sentences=False).split(json_dict)
        if len(segments) != 1:
            raise InputError(
                f"an instance holds 1 to {self.pipeline.segmenter.max_words} words; "
                "use predict_json for any other text"
            )
        return self._dataset_reader.text_to_instance(segments[0], record=json_dict)

    @overrides
    def dump_line(self, outputs: JsonDict) -> str:
        return to_json(outputs) + "\n"
