from hypothesis import given
from hypothesis import strategies as st

from parlata.formats.files import open_input
from parlata.formats.readers.table import ReadOptions
from parlata.formats.tables import tables_in
from parlata.running.rows import line_batches, row_batches


@given(st.text("aò \t\r\n", max_size=30))
def test_lines_become_the_rows_of_a_text_table(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "lines.txt"
    path.write_bytes(text.encode())
    with open_input(path) as source:
        expected = [
            batch
            for table in tables_in(source, "text", ReadOptions())
            for batch in row_batches(table, None, 10_000, True)
        ]
    with open_input(path) as source:
        assert [lines.as_rows() for lines in line_batches(source, 10_000, True, {})] == expected
    with open_input(path) as source:
        numbers = [line for lines in line_batches(source, 3, True, {}) for line in lines.as_rows().lines]
    assert numbers == expected[0].lines
