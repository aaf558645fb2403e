from span_aste_allennlp.plugin.predictors.loading import load_predictor


def test_a_dumped_record_is_one_line_of_strict_json(archive):
    line = load_predictor(archive).dump_line({"text": "café\u2028", "stars": float("nan")})
    assert line.replace(" ", "") == '{"text":"café\\u2028","stars":null}\n'
