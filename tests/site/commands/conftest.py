import pytest


@pytest.fixture
def saved(tmp_path):
    """Saves text under a name, and gives its path."""

    def save(name, text):
        (tmp_path / name).write_text(text)
        return str(tmp_path / name)

    return save
