import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from numkb.errors import NumkbError
from numkb.io import json_file
from numkb.io.encoding import decode
from numkb.io.streams import Stream

LEAVES = st.none() | st.booleans() | st.integers() | st.text(st.characters(codec="utf-8"), max_size=5)
RECORDS = st.lists(
    st.dictionaries(st.sampled_from(["a", "#", "é]"]), LEAVES | st.lists(LEAVES, max_size=2)), max_size=4
)
LAYOUTS = [
    json.dumps,
    lambda records: json.dumps(records, indent=1, ensure_ascii=False),
    lambda records: "# a comment\r\n" + "\r\n".join(map(json.dumps, records)),
    lambda records: "```json\n" + "".join(json.dumps(each, indent=2) for each in records) + "\n```",
]


def read(text, chunk, problems=None):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_file, "CHUNK", chunk)
        return list(json_file.read_json(Stream("f", io.BytesIO(text.encode())), problems))


@given(RECORDS, st.sampled_from(LAYOUTS), st.integers(1, 40))
def test_every_layout_gives_the_same_records_wherever_a_chunk_ends(records, layout, chunk):
    assert [value for _, value in read(layout(records), chunk)] == records


@pytest.mark.parametrize("chunk", [1, 7, 1000])
def test_a_bad_line_costs_only_itself(chunk):
    problems = []
    found = read('{"a": 1}\n{"a": \n{"a": 3}\n{"a": "open\n{"a": 5}\n', chunk, problems)
    assert found == [("f, line 1", {"a": 1}), ("f, line 3", {"a": 3}), ("f, line 5", {"a": 5})]
    assert [each.partition(":")[0] for each in problems] == ["f, line 2", "f, line 4"]


def test_a_fault_in_indented_json_is_placed_at_its_own_line():
    with pytest.raises(NumkbError, match="f, line 3: this is not JSON"):
        read('{\n "a": 1,\n "b": tall\n}', 5)


def test_items_of_one_line_are_numbered():
    assert [place for place, _ in read("[1, 2,\n3]", 99)] == ["f, line 1, item 1", "f, line 1, item 2", "f, line 2"]


@given(st.text("ab ,\néü°€–", min_size=1), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_unicode_is_never_taken_for_another_encoding(text, encoding):
    assert decode("f", text.encode(encoding), spreadsheet=True) == text
