"""Setting a run up, and what it tells the user."""

import logging
from typing import Any

from allennlp.commands.train import TrainModel
from allennlp.common import Params
from allennlp.common.util import is_distributed
from allennlp.data import DatasetReader, Vocabulary
from allennlp.training.callbacks import TrainerCallback
from overrides import overrides

from span_aste_allennlp.modules.adamw import CompensatedAdamW
from span_aste_allennlp.modules.cpu_kernels import prefer_bit_dropout
from span_aste_allennlp.plugin.dataset_readers.segments import TrainingFiles, as_list
from span_aste_allennlp.plugin.hardware import (
    cuda_number,
    device_name,
    keep_freed_memory,
    scoring_batch_size,
    shorten_weights,
)
from span_aste_allennlp.plugin.training.trainer import naming_the_setting

logger = logging.getLogger(__name__)


@TrainModel.register("span_aste", constructor="from_partial_objects")
class LeakFreeTraining(TrainModel):
    """AllenNLP's training, with pooled training files kept clear of dev and test sentences.

    `held_out_data_path` names more files to keep out, which the run itself never scores.
    `filter_leaks` is on by default when there are such files, or several training files.
    """

    @classmethod
    @overrides(check_signature=False)
    def from_params(cls, params: Params, *args: Any, **extras: Any) -> TrainModel:
        _mark_training_files(params)
        trainer = params.params.get("trainer", {})
        trainer.setdefault("type", "span_aste")
        number = trainer.get("cuda_device")
        device = cuda_number(device_name(number) if isinstance(number, int) else None)
        loader = params.params.get("validation_data_loader") or {}
        if loader.get("type") == "by_length":
            loader.setdefault("batch_size", scoring_batch_size(device))
        reader = DatasetReader.from_params(
            params.get("dataset_reader").duplicate(), serialization_dir=extras["serialization_dir"]
        )
        with naming_the_setting("model.encoder.layers"):
            training = super().from_params(params, *args, **extras)
        training.model.network.encoder.splitter.check_room(reader.segmenter.max_words)
        return training

    @staticmethod
    @overrides(check_signature=False)
    def make_vocabulary(params: Params, *args: Any, **kwargs: Any) -> Vocabulary:
        """Only a distributed run calls this."""
        _mark_training_files(params)
        return TrainModel.make_vocabulary(params, *args, **kwargs)

    @overrides
    def run(self) -> dict[str, Any]:
        if self.trainer.cuda_device.type == "cpu":
            keep_freed_memory()
            prefer_bit_dropout(self.model)
            # Other optimisers would round their updates away, and DDP has fixed its buffers' type.
            if isinstance(self.trainer.optimizer, CompensatedAdamW) and not is_distributed():
                shorten_weights(self.model.network.encoder, self.model.precision, for_training=True)
        return super().run()


def _mark_training_files(params: Params) -> None:
    paths = as_list(params.pop("train_data_path"))
    held_out = as_list(params.pop("held_out_data_path", None))
    if params.pop_bool("filter_leaks", len(paths) > 1 or bool(held_out)):
        for key in ("validation_data_path", "test_data_path"):
            held_out = held_out + as_list(params.get(key, None))
    else:
        held_out = []
    params["train_data_path"] = TrainingFiles(paths, held_out)


@TrainerCallback.register("summary")
class Summary(TrainerCallback):
    """Reports the gold that is too wide for the model, then one line an epoch."""

    @overrides(check_signature=False)
    def on_start(self, trainer: Any, is_primary: bool = True, **kwargs: Any) -> None:
        super().on_start(trainer, is_primary, **kwargs)
        limit = trainer.model.network.max_span_width
        loaders = {"training": trainer.data_loader, "dev": trainer._validation_data_loader}
        for name, loader in loaders.items():
            wide = sum(
                last - first >= limit
                for instance in (loader.iter_instances() if loader else ())
                for (first, last, _), _ in instance["mentions"].rows()
            )
            if wide and is_primary:
                logger.warning(
                    "%d gold spans in the %s data are wider than model.max_span_width (%d words). "
                    "The model cannot find them, and they count as missed.",
                    *(wide, name, limit),
                )

    @overrides(check_signature=False)
    def on_epoch(
        self, trainer: Any, metrics: dict[str, Any], epoch: int, is_primary: bool = True, **_: Any
    ) -> None:
        line = f"epoch {epoch + 1}/{trainer._num_epochs}: loss {metrics['training_loss']:.3f}"
        for _sign, name in trainer._metric_tracker.tracked_metrics:
            if f"validation_{name}" in metrics:
                line += f", dev {name} {metrics[f'validation_{name}']:.3f}"
                line += " (best so far)" if metrics["best_epoch"] == epoch else ""
        if is_primary:
            logger.info(line)
