import pytest

from tests.files.saving import as_bytes
from textkin.files.reading import read_table


@pytest.fixture
def read(tmp_path):
    def write_and_read(name, content, *columns, encoding=None):
        (tmp_path / name).write_bytes(as_bytes(content))
        return read_table(tmp_path / name, columns=columns, encoding=encoding)

    return write_and_read
