"""Adds the prepared AllenNLP to our own packages. All other metadata is in setup.cfg."""

import sys
from pathlib import Path

from setuptools import find_packages, setup

sys.path.insert(0, str(Path(__file__).parent))
from host.prepare import prepare

HOST = Path("build/host")

prepare(Path("build/downloads"), HOST)
setup(
    packages=find_packages(include=["span_aste_allennlp*"]) + find_packages(str(HOST)),
    package_dir={package.name: package.as_posix() for package in HOST.iterdir()},
)
