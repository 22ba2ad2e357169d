from core.parts_of_speech import part_of_speech_name


def test_a_rare_tag_goes_by_its_main_class():
    names = [part_of_speech_name(tag) for tag in ("ns", "nrfg", "Ng", "uj", "eng", "")]
    assert names == [
        "place name",
        "personal name",
        "noun",
        "particle",
        "Latin letters",
        "unknown part of speech",
    ]
