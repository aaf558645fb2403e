"""Adds the prepared AllenNLP and the samples to our own packages. The rest is in setup.cfg."""

import sys
from pathlib import Path

from setuptools import find_packages, setup

sys.path.insert(0, str(Path(__file__).parent))
from host.prepare import prepare

HOST = Path("build/host")
# They stay at the top of the checkout, and the wheel gets copies for `span-aste init`.
SAMPLES = {f"span_aste_allennlp.bundled.{name}": name for name in ("training_configs", "fixtures")}

prepare(Path("build/downloads"), HOST)
setup(
    packages=[*find_packages(include=["span_aste_allennlp*"]), *find_packages(str(HOST)), *SAMPLES],
    package_dir={package.name: package.as_posix() for package in HOST.iterdir()} | SAMPLES,
)
