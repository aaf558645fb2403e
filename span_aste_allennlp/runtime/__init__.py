"""Runs an exported model on ONNX Runtime, without torch, transformers or AllenNLP."""
