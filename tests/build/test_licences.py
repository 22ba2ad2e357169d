import json

import licences
import polib
import pypdfium2
import pytest
import rjieba


def test_the_notice_lists_what_is_bundled_and_no_more():
    text = licences.notice([polib.__file__, rjieba.__file__, json.__file__])
    assert "\npolib " in text and "Permission is hereby granted" in text
    assert "Copyright (c) 2018 messense" in text
    assert "PYTHON SOFTWARE FOUNDATION LICENSE" in text
    assert "\nnumpy " not in text


def test_a_licence_text_counts_whatever_its_file_is_called():
    assert "Copyright 2014 The PDFium Authors" in licences.notice([pypdfium2.__file__])


def test_a_file_of_unknown_origin_stops_the_build():
    with pytest.raises(SystemExit, match="libreadline"):
        licences.notice(["/elsewhere/libreadline.so.8"])


@pytest.mark.parametrize(
    ("licence", "refused"),
    [
        ("GPL-3.0-or-later", True),
        ("MIT AND AGPL-3.0-only", True),
        ("GNU General Public License v3 (GPLv3)", True),
        ("GNU Lesser General Public License v3 (LGPLv3)", False),
        ("LGPL-3.0-only OR GPL-2.0-only", False),
        ("GPL-3.0-or-later WITH GCC-exception-3.1", False),
        ("MIT", False),
    ],
)
def test_gpl_only_packages_are_recognised(licence, refused):
    assert licences.is_gpl_only(licence) == refused
