import json
import logging
import sys

import pytest
from cryptography.exceptions import InvalidTag
from hypothesis import given
from hypothesis import strategies as st

from hyperstruck import jsontext, vault
from hyperstruck.errors import CannotStart
from hyperstruck.logs import NoValues


@given(st.text(st.characters(exclude_characters="\0", exclude_categories=["Cs"]) | st.sampled_from("\\u0d8")))
def test_sound_text_is_parsed_unchanged(text):
    assert jsontext.loads(json.dumps({text: [text, "\\u0000"]})) == {text: [text, "\\u0000"]}


def test_a_sealed_text_opens_only_under_its_own_name_and_master_key(services, settings):
    sealed = vault.make_key("tests/one").seal(b"words", name="a")
    assert vault.make_key("tests/one").open(sealed, name="a") == b"words"
    with pytest.raises(InvalidTag):
        vault.fetch_key("tests/one").open(sealed, name="b")
    settings.MASTER_KEY = "another"
    with pytest.raises(CannotStart, match="another master key"):
        vault.fetch_key("tests/one")


def test_a_logged_error_has_its_type_and_place_but_not_its_message():
    try:
        {}["private".upper()]
    except KeyError:
        logged = NoValues().format(logging.makeLogRecord({"msg": "It failed.", "exc_info": sys.exc_info()}))
    assert ("KeyError" in logged, "test_plumbing.py" in logged, "PRIVATE" in logged) == (True, True, False)
