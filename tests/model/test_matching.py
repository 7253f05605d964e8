import pytest

from nextcall_model.matching import matcher
from nextcall_model.words import name_parts, topics


def test_closer_ways_of_typing_a_name_are_likelier():
    likelihoods = [matcher(letters)("getAbsolutePath") for letters in ("getAb", "getab", "gAP", "path", "gtbs", "xyz")]
    assert likelihoods == sorted(set(likelihoods), reverse=True)
    assert likelihoods[-1] == 0


def test_letters_are_text_and_not_a_pattern():
    assert matcher("$]")("a$]b") > 0 == matcher("$]")("ab")


@pytest.mark.parametrize("name", ["parseURLString", "PARSE_URL_STRING", "parse_url_string2"])
def test_name_parts(name):
    assert name_parts(name) == ("parse", "url", "string")


def test_accessors_and_fields_share_their_topic():
    assert topics("getEntries") == topics("setEntry") == topics("mEntry")
