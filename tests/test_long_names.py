from pipeline.present.shorten import names
from pipeline.present.site.board_charts import _short_name

ROW = {"model": "m", "checkpoint": None, "display_name": "Llama-3.2-1B-Instruct/gptq4-group128"}


def test_a_long_name_keeps_its_model_and_the_end_of_its_label():
    assert names([ROW], 24) == [ROW["display_name"]]
    assert _short_name(ROW) == "Llama-3.2-1B-Instr…ptq4-group128"
