"""Encoders. Each owns its word pieces, and stores what rebuilds it without a download."""

from span_aste_allennlp.plugin.encoders.bilstm import BiLstmEncoder
from span_aste_allennlp.plugin.encoders.encoder import Encoder
from span_aste_allennlp.plugin.encoders.transformer import TransformerEncoder

__all__ = ["BiLstmEncoder", "Encoder", "TransformerEncoder"]
