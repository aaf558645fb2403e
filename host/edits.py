"""Every change made to AllenNLP 2.10.1. Paths are under `allennlp/`; "…" matches any text.

An edit only mends compatibility, safety or an eager import, or opens a hook.
"""

from typing import NamedTuple


class Edit(NamedTuple):
    path: str
    old: str
    new: str = ""
    times: int = 1


def deferred(path: str, old: str, name: str, module: str = "") -> Edit:
    new = f'from allennlp._host import Deferred; {name} = Deferred("{module or name}")'
    return Edit(path, old, new)


# These need packages, or parts of transformers and huggingface_hub, that no longer work.
LEFT_OUT = [
    "commands/_checklist_internal.py",
    "commands/cached_path.py",
    "commands/checklist.py",
    "commands/push_to_hf.py",
    "common/push_to_hf.py",
    "common/testing/checklist_test.py",
    "confidence_checks/task_checklists/*",
    "data/image_loader.py",
    "fairness/*",
    "modules/backbones/vilbert_backbone.py",
    "modules/transformer/*",
    "modules/vision/*",
    "nn/*/fairscale_*.py",
    "sanity_checks/*",
    "tools/*",
]

TRAINER = "training/gradient_descent_trainer.py"
TOKENIZER = "data/tokenizers/pretrained_transformer_tokenizer.py"
ARCHIVAL = "models/archival.py"
CHECKPOINTER = "training/checkpointer.py"
LOADER = "data/data_loaders/multiprocess_data_loader.py"
GUARD = "from allennlp import _archive_guard"

_DROP_WHAT_IS_LEFT_OUT = [
    Edit("commands/__init__.py", "from allennlp.commands.cached_path …CheckList\n"),
    Edit("commands/__init__.py", "from allennlp.commands.push_to_hf …\n"),
    Edit("common/__init__.py", "from allennlp.common.push_to_hf …\n"),
    Edit("common/testing/__init__.py", "from allennlp.modules.transformer …\n"),
    Edit("common/testing/__init__.py", ": TransformerModule", ": torch.nn.Module"),
    Edit("data/__init__.py", "from allennlp.data.image_loader …\n"),
    Edit("modules/backbones/__init__.py", "from allennlp.modules.backbones.vilbert…\n"),
    Edit("nn/checkpoint/__init__.py", "from allennlp.nn.checkpoint.fairscale…\n"),
    Edit("nn/parallel/__init__.py", "from allennlp.nn.parallel.fairscale…)\n"),
    Edit("training/optimizers.py", '@Optimizer.register("huggingface_adamw")…\n\n\n'),
    # The cached_path package gives way to added/_files.py, and its cache tools go with it.
    Edit(
        "common/file_utils.py",
        "import cached_path as _cached_path\n…Meta as _Meta\n",
        "from allennlp import _files as _cached_path\n"
        "from allennlp._files import PathOrStr, hardlink_or_copy, is_url_or_existing_file\n"
        "from allennlp._files import cache_file as CacheFile, file_lock as FileLock\n",
    ),
    Edit("common/file_utils.py", "def filename_to_url(…\n\n\n"),
    Edit("common/file_utils.py", "class LocalCacheResource:…\n\n\n"),
    Edit("common/file_utils.py", "class _CacheEntry(…shutil.copy(source, dest)\n…raise\n"),
]

_CURRENT_LIBRARIES = [
    Edit("data/vocabulary.py", "import codecs\n"),
    Edit("data/vocabulary.py", "codecs.open(", "open(", times=4),
    Edit("data/vocabulary.py", ', "utf-8"', ', encoding="utf-8", newline=""', times=4),
    Edit(TOKENIZER, "self._model_name, add_special_tokens=False, ", "self._model_name, "),
    Edit(TOKENIZER, "model_name, add_special_tokens=True, ", "model_name, "),
    Edit(TOKENIZER, ".encode_plus(", "(", times=4),
    Edit(
        "data/token_indexers/pretrained_transformer_indexer.py",
        "self._tokenizer.build_inputs_with_special_tokens(segment)",
        "[t.text_id for t in self._allennlp_tokenizer.single_sequence_start_tokens] + segment"
        " + [t.text_id for t in self._allennlp_tokenizer.single_sequence_end_tokens]",
    ),
    Edit(
        TRAINER, "amp.autocast(self._use_amp)", 'torch.autocast("cuda", enabled=self._use_amp)', 2
    ),
    # Only Linux can fork safely, and Windows has no `select` for pipes. `rx.poll` does that job.
    Edit(LOADER, "import select\n", "import sys\n"),
    Edit(LOADER, 'str = "fork",', 'str = "fork" if sys.platform == "linux" else "spawn",'),
    Edit(LOADER, "            fds, _, _ = select…return False\n"),
    # A model built without its weights must not be handed to the next caller.
    Edit(
        "common/cached_transformers.py",
        "_model_cache[spec] = transformer",
        "if load_weights:\n            _model_cache[spec] = transformer",
    ),
]

_DEFER_IMPORTS = [
    # The marker shows that stock AllenNLP has not been installed over these files.
    Edit("__init__.py", "try:…    raise\n", "SPAN_ASTE_HOST = True\n"),
    deferred("common/file_utils.py", "import lmdb", "lmdb"),
    Edit("common/file_utils.py", ": lmdb.Environment", ': "lmdb.Environment"'),
    deferred("common/util.py", "import spacy", "spacy"),
    Edit(
        "common/util.py",
        "from spacy.cli.download …SpacyModelType\n",
        "from allennlp._host import is_spacy_token\nSpacyModelType = Any\n",
    ),
    Edit("common/util.py", "spacy_download(", 'Deferred("spacy.cli").download('),
    Edit("common/util.py", "(spacy.tokens.Token, Token))", "Token) or is_spacy_token(x)"),
    Edit(
        "common/registrable.py",
        "from nltk.metrics.distance …    return None\n",
        "import difflib\n\n    return next(iter(difflib.get_close_matches(name, available)), None)\n",
    ),
    Edit(
        "data/fields/text_field.py", "from spacy.…\n", "from allennlp._host import is_spacy_token\n"
    ),
    Edit("data/fields/text_field.py", "(Token, SpacyToken))", "Token) or is_spacy_token(x)"),
    Edit(
        "data/token_indexers/spacy_indexer.py",
        "from spacy.tokens …\n",
        'from allennlp._host import is_spacy_token\nSpacyToken = "spacy.tokens.Token"\n',
    ),
    Edit("data/token_indexers/spacy_indexer.py", "isinstance(x, SpacyToken)", "is_spacy_token(x)"),
    deferred("data/tokenizers/sentence_splitter.py", "import spacy", "spacy"),
    deferred("data/tokenizers/spacy_tokenizer.py", "import spacy\n…import Doc", "spacy"),
    Edit("data/tokenizers/spacy_tokenizer.py", "[spacy.tokens.Token]", '["spacy.tokens.Token"]', 3),
    Edit("data/tokenizers/spacy_tokenizer.py", "return Doc(", "return spacy.tokens.Doc("),
    deferred("modules/elmo.py", "import h5py", "h5py"),
    deferred("modules/elmo_lstm.py", "import h5py", "h5py"),
    deferred("modules/token_embedders/embedding.py", "import h5py", "h5py"),
    deferred("training/callbacks/tensorboard.py", "from tensorboardX …Writer", "tensorboardX"),
    Edit(
        "training/callbacks/tensorboard.py", "= SummaryWriter(", "= tensorboardX.SummaryWriter(", 2
    ),
    deferred(
        "training/metrics/auc.py", "from sklearn import metrics", "metrics", "sklearn.metrics"
    ),
    deferred(
        "training/metrics/spearman_correlation.py", "import scipy…as stats", "stats", "scipy.stats"
    ),
    Edit(
        "training/metrics/evalb_bracketing_scorer.py", "from nltk import Tree", 'Tree = "nltk.Tree"'
    ),
]

_PLUGINS = [
    # Installed plugins come from entry points, and nothing is imported from the working directory
    # unless it is named. `walk_packages` imported any top-level namesake of a subpackage.
    Edit(
        "common/plugins.py",
        '    import_module_and_submodules(\n        "allennlp",…    for module_name in discover_plugins',
        "    from importlib.metadata import entry_points\n"
        "    import allennlp.evaluation, allennlp.predictors, allennlp.training\n\n"
        '    for entry_point in entry_points(group="allennlp.plugins"):\n'
        "        entry_point.load()\n"
        "    for module_name in discover_plugins",
    ),
    Edit("common/util.py", '    try:\n        import checklist…task_checklists"}\n'),
    Edit("common/util.py", "in pkgutil.walk_packages(", "in pkgutil.iter_modules("),
    # Plugins load before the arguments are parsed, so that they can replace a command.
    Edit(
        "commands/__init__.py",
        "    subcommands: Set[str] = set()\n",
        "    import_plugins()\n    subcommands: Set[str] = set()\n",
    ),
    Edit(
        "commands/__init__.py",
        "    argv = sys.argv[1:]…    return parser, args",
        "    return parser, parser.parse_args()",
    ),
]

_QUIET_CONSOLE = [
    Edit(
        "__main__.py",
        "logging.basicConfig(…\n",
        "from allennlp._host import console_handler\n"
        'logging.basicConfig(format="%(message)s", level=LEVEL, handlers=[console_handler()])\n',
    ),
    Edit(
        "__main__.py",
        "    from allennlp.commands import main  # noqa\n",
        "    try:\n        _run()\n    except KeyboardInterrupt:\n        sys.exit(130)\n\n\n"
        "def _run():\n    from allennlp.commands import main\n",
    ),
    Edit(
        "common/logging.py",
        "import sys\n",
        "import sys\nfrom allennlp._host import LogFile, console_handler\n",
    ),
    Edit("common/logging.py", "logging.FileHandler(", "LogFile("),
    Edit("common/logging.py", "logging.StreamHandler(sys.stdout)", "console_handler()"),
    Edit("common/logging.py", "[file_handler, stdout_handler, stderr_handler]", "[file_handler]"),
    Edit(
        "data/vocabulary.py", 'logger.warning("vocabulary serial', 'logger.info("vocabulary serial'
    ),
    Edit("common/tqdm.py", "else 0.1", "else 0.1 if sys.stderr.isatty() else 30.0"),
    Edit(
        "common/tqdm.py",
        '"file": TqdmToLogsWriter(),',
        '"file": TqdmToLogsWriter(), "delay": 1, "leave": False,',
    ),
    Edit(
        TRAINER, 'logger.warning(\n                    "You provided', 'logger.info("You provided'
    ),
    Edit(TRAINER, 'logger.warning(\n                    f"Worker', 'logger.info(f"Worker'),
]

_SAFE_ARCHIVES = [
    Edit(ARCHIVAL, "import warnings\n", f"import json\nimport warnings\n{GUARD}\n"),
    Edit(
        ARCHIVAL, ".extractall(tempdir)", ".extractall(tempdir, filter=_archive_guard.plain_member)"
    ),
    # Only a whole extraction may be left for the caller to remove.
    Edit(
        ARCHIVAL,
        "        yield tempdir\n",
        "        yield tempdir\n    except BaseException:\n        cleanup = True\n        raise\n",
    ),
    # The config is read as plain JSON: Jsonnet can read files and environment variables.
    Edit(ARCHIVAL, "import Params\n", "import Params, parse_overrides, with_overrides\n"),
    Edit(
        ARCHIVAL,
        "config = Params.from_file(…serialization_dir, cuda_device)\n",
        "if isinstance(overrides, str):\n"
        "            overrides = parse_overrides(overrides)\n"
        "        stored = json.loads(Path(serialization_dir, CONFIG_NAME).read_bytes())\n"
        "        config = Params(with_overrides(stored, overrides))\n"
        "        with _archive_guard.loading(serialization_dir):\n"
        "            dataset_reader, validation_dataset_reader = _load_dataset_readers(\n"
        "                config.duplicate(), serialization_dir\n"
        "            )\n"
        "            model = _load_model(config.duplicate(), weights_path, serialization_dir, cuda_device)\n",
    ),
    Edit(
        "common/registrable.py",
        '        elif "." in name:\n',
        f'        elif "." in name:\n            {GUARD}\n'
        '            _archive_guard.refuse(f"import {name}")\n',
    ),
    Edit(
        "common/cached_transformers.py", "import transformers\n", f"import transformers\n{GUARD}\n"
    ),
    Edit(
        "common/cached_transformers.py",
        "    spec = TransformerSpec(",
        '    _archive_guard.refuse(f"load {model_name}")\n    spec = TransformerSpec(',
    ),
    Edit(
        "common/cached_transformers.py",
        "    cache_key = (",
        '    _archive_guard.refuse(f"load {model_name}")\n    cache_key = (',
    ),
    # The archive appears whole or not at all. Weights hardly compress, so they are only stored.
    Edit(
        ARCHIVAL,
        'with tarfile.open(archive_file, "w:gz") as archive:',
        "with CacheFile(archive_file) as stream, "
        'tarfile.open(fileobj=stream, mode="w:gz", compresslevel=0, dereference=True) as archive:',
    ),
    Edit(ARCHIVAL, "import cached_path\n", "import CacheFile, cached_path\n"),
]

_WHOLE_FILES = [
    # A kill or a full disk leaves each file of a run as it was, or as it was meant to be.
    *(
        Edit(path, "\nimport logging\n", "\nimport logging\nfrom allennlp import _files\n")
        for path in ("common/meta.py", "data/vocabulary.py", CHECKPOINTER, TRAINER)
    ),
    Edit("common/meta.py", 'open(path, "w")', '_files.cache_file(path, "w")'),
    Edit(
        "common/params.py",
        'with open(params_file, "w")',
        'from allennlp import _files\n\n        with _files.cache_file(params_file, "w")',
    ),
    Edit(
        "common/util.py",
        'with open(file_path, "w")',
        'from allennlp import _files\n\n        with _files.cache_file(file_path, "w")',
    ),
    Edit(
        "data/vocabulary.py",
        'open(\n                os.path.join(directory, NAMESPACE_PADDING_FILE), "w", …newline=""',
        '_files.cache_file(\n                os.path.join(directory, NAMESPACE_PADDING_FILE), "w"',
    ),
    Edit(
        "data/vocabulary.py",
        'open(\n                    os.path.join(directory, namespace + ".txt"), "w", …newline=""',
        '_files.cache_file(\n                    os.path.join(directory, namespace + ".txt"), "w"',
    ),
    Edit(TRAINER, "torch.save(", "_files.save_tensors(", times=3),
    Edit(TRAINER, "if os.path.exists(self._best_model_filename):…hardlink_or", "hardlink_or"),
    # Half a checkpoint from before a kill must not be paired with the other half from after it.
    Edit(CHECKPOINTER, "if not os.path.isfile(…torch.save(", "_files.save_tensors(", times=2),
]

_SAFE_RECOVERY = [
    # torch writes a zip file's directory last, so a checkpoint that was cut short is no zip file.
    Edit(CHECKPOINTER, "import time\n", "import time\nfrom zipfile import is_zipfile\n"),
    Edit(
        CHECKPOINTER,
        "            else:\n                checkpoints.add(",
        "            elif is_zipfile(model_state_file) and is_zipfile(self._training_state_path(*point_in_time)):\n"
        "                checkpoints.add(",
    ),
    # Removing batch 1's checkpoint took batch 10's too, and a folder's name was read as a pattern.
    Edit(CHECKPOINTER, '_completed}*.th"', '_completed}[._]*th"'),
    Edit(
        CHECKPOINTER,
        "self._serialization_dir, pattern",
        "glob.escape(self._serialization_dir), pattern",
        2,
    ),
    Edit(
        ARCHIVAL,
        "(serialization_dir, archival_target)",
        "(glob.escape(os.fspath(serialization_dir)), archival_target)",
    ),
    # A run may be killed between its checkpoint and the copy of that checkpoint to best.th.
    Edit(
        TRAINER,
        '= training_state["best_model_filename"]\n',
        '= training_state["best_model_filename"]\n'
        "        if not self._checkpointer.state_is_sharded:\n"
        '            best = os.path.join(self._serialization_dir, "best.th")\n'
        "            at_best = self._metric_tracker.is_best_so_far() and not self._start_after_batches_in_epoch_completed\n"
        "            if at_best and self._primary:\n"
        "                self._finalize_model()\n"
        "                self._save_model_state(best)\n"
        "                if self._moving_average is not None:\n"
        "                    self._moving_average.restore()\n"
        "            if at_best or self._best_model_filename is not None:\n"
        "                self._best_model_filename = best\n"
        "        self.load_own_state(training_state)\n\n"
        "    def load_own_state(self, training_state: Dict[str, Any]) -> None:\n"
        '        """A hook for what a subclass adds to `get_checkpoint_state`."""\n',
    ),
    # A run may be killed between that checkpoint and the check of its patience, or after both.
    Edit(
        TRAINER,
        "            epoch_start_time = time.time()\n",
        "            if self._metric_tracker.should_stop_early():\n"
        "                epoch = self._start_after_epochs_completed - 1\n"
        "                break\n"
        "            epoch_start_time = time.time()\n",
    ),
    # A recovered average followed the checkpoint's copies of the weights, and not the model's.
    Edit(
        "training/moving_average.py",
        'self._parameters = state_dict["parameters"]…["backups"]\n',
        'for name, shadow in self._shadows.items():\n            shadow.copy_(state_dict["shadows"][name])\n',
    ),
    # A distributed run may be killed before its vocabulary is whole, so it is always made anew, as
    # one process makes it. The hook lets a `TrainModel` read its data in its own way.
    Edit(
        "commands/train.py",
        "        if recover:\n            vocab = …training_util.make_vocab_from_params(",
        '        loop, _ = TrainModel.resolve_class_name(params.get("type", "default"))\n'
        "        vocab = loop.make_vocabulary(",
    ),
    Edit(
        "commands/train.py",
        '    default_implementation = "default"\n',
        "    make_vocabulary = staticmethod(training_util.make_vocab_from_params)\n"
        '    default_implementation = "default"\n',
    ),
    Edit("training/util.py", "    if os.path.isdir(vocab_dir) and …        )\n"),
    # torch refuses to load NumPy values from a checkpoint.
    Edit(
        "training/util.py",
        "metrics = model.get_metrics(reset=reset)\n",
        'metrics = {k: v.tolist() if hasattr(v, "tolist") else v for k, v in model.get_metrics(reset=reset).items()}\n',
    ),
]

_GPU_STEPS = [
    # Reading a loss makes the host wait for the GPU, so a subclass may do it less often.
    Edit(TRAINER, '                    if torch.isnan(loss):…encountered")\n'),
    Edit(TRAINER, "batch_loss += loss.item()", "batch_loss += self.read_loss(loss)"),
    Edit(
        TRAINER,
        "    def _train_epoch(",
        "    def read_loss(self, loss: torch.Tensor) -> float:\n"
        "        if torch.isnan(loss):\n"
        '            raise ValueError("nan loss encountered")\n'
        "        return loss.item()\n\n"
        "    def _train_epoch(",
    ),
    Edit(
        "nn/util.py",
        "else obj.to(device=device)",
        'else obj.to(device=device, non_blocking=device.type == "cuda")',
    ),
    # With a scaler, accumulated gradients were summed and not averaged.
    Edit(
        TRAINER,
        "MixedPrecisionBackwardCallback(self._serialization_dir)…                        )\n",
        "self._scaler.scale(loss).backward()\n",
    ),
    Edit(TRAINER, "= amp.GradScaler()", '= torch.amp.GradScaler("cuda")'),
]

EDITS = [
    *_DROP_WHAT_IS_LEFT_OUT,
    *_CURRENT_LIBRARIES,
    *_DEFER_IMPORTS,
    *_PLUGINS,
    *_QUIET_CONSOLE,
    *_SAFE_ARCHIVES,
    *_WHOLE_FILES,
    *_SAFE_RECOVERY,
    *_GPU_STEPS,
]
