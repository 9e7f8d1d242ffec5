"""Columns of dates as exports write them."""

from datetime import datetime, timedelta

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from textcluster import TextClusterer
from textcluster.cli import main
from textcluster.findings.trends import read_dates
from textcluster.text.samples import make_texts


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["3/25/2025 3:05:07 PM", "3/4/2025 10:05:07 AM"], "2025-03-25 15:05:07"),
        (["05-May-2025", "06-Jun-2025"], "2025-05-05"),
        (["2025/03/25 10:05:07 AM GMT+1"], "2025-03-25 09:05:07"),
        (["2025/03/04 10:05:07 PM GMT+5:30"], "2025-03-04 16:35:07"),
        (["2025-03-25 10:05:07 UTC"], "2025-03-25 10:05:07"),
        (["2025-03-25T23:30:00-02:00", "2025-03-26"], "2025-03-26 01:30"),
        (["Mar 2025", "May 2025"], "2025-03-01"),
        ([45741, 45741.5], "2025-03-25"),
        ([1742897107], "2025-03-25 10:05:07"),
        ([1742897107000], "2025-03-25 10:05:07"),
        (["04/03/2025", "25/03/2025 10:05"], "2025-03-04"),
        (["2025/03/04", "25/03/2025"], "2025-03-04"),
        (["20250304"], "2025-03-04"),
        (["10:30 03/04/2025", "10:30 25/04/2025"], "2025-04-03 10:30"),
        (["9:30 PM, 03.04.2025", "9:30 PM, 25.04.2025"], "2025-04-03 21:30"),
        (["03 04 2025", "25 04 2025"], "2025-04-03"),
        (["2025.03", "2025.10"], "2025-03-01"),
        ([2025.10, 2025.03], "2025-10-01"),
        (["03.2025", "10.2025"], "2025-03-01"),
        (["202503", "202504"], "2025-03-01"),
        (["990304", "991225"], "1999-03-04"),
        ([4032025, 25032025], "2025-03-04"),
    ],
)
def test_forms_in_either_order(cells, expected):
    dates = read_dates(cells)
    assert dates[0] == pd.Timestamp(expected)
    assert read_dates(cells[::-1]).tolist() == dates.tolist()[::-1]


@pytest.mark.parametrize(
    "cells",
    [
        ["250304", "250305"],
        ["10:30 03/04/2025", "10:30 05/04/2025"],
        ["2025.1", "2025.2"],
        ["2025/03/04", "2025/25/04"],
    ],
)
def test_dates_with_two_readings_are_refused(cells):
    with pytest.raises(ValueError, match=r"ambiguous|Cannot read"):
        read_dates(cells)


def test_a_format_settles_bare_numbers():
    assert read_dates([250304], "%y%m%d").tolist() == [datetime(2025, 3, 4)]
    assert read_dates([10325, 250325], "%d%m%y").dt.day.tolist() == [1, 25]


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.integers(0, 3000 * 24 * 60), max_size=8),
    st.sampled_from(
        [
            "%d/%m/%Y %H:%M",
            "%m/%d/%Y %I:%M %p",
            "%m/%d/%y %H:%M",
            "%d.%m.%Y, %H:%M",
            "%H:%M %d/%m/%Y",
            "%d/%b/%y %I:%M %p",
            "%a, %d %B %Y %H:%M +0000",
        ]
    ),
)
def test_what_strftime_writes_comes_back(minutes, form):
    dates = [datetime(2020, 3, 25) + timedelta(minutes=each) for each in [*minutes, 0]]
    assert read_dates([date.strftime(form) for date in dates]).tolist() == dates


@pytest.mark.parametrize("form", ["%d/%M/%Y", "mixed", "%d/%m/%Y %H:%m", "%d/%m", "%d/%m/%Y%Q"])
def test_a_format_that_cannot_be_meant(form):
    with pytest.raises(ValueError, match="The date format"):
        read_dates(["04/03/2025", "25/03/2025"], form)


@pytest.mark.parametrize("stray", ["9999-12-31", "0001-01-01", "1900-01-01", "2205-03-01"])
def test_trends_leave_out_a_stray_date(stray):
    posts = make_texts((20, 20))
    model = TextClusterer(2, encoder="bag").fit(posts["text"])
    with pytest.warns(UserWarning, match="1 of the 40 dates"):
        table = model.trends(
            [stray, *["2025-01-05", "2025-02-05", "2025-03-05"] * 13], period="month"
        )
    assert table.groupby(table["time"].dt.month)["count"].sum().to_dict() == {1: 13, 2: 13, 3: 13}


def test_bad_dates_and_zones_on_the_command_line(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    when = ["2025-01-31T23:30:00Z", "2025-02-28T23:30:00Z"] * 19 + ["soon", "May"]
    make_texts((20, 20)).assign(when=when).to_csv("in.csv", index=False)
    command = "fit in.csv --encoder bag --clusters 2 --time when --period month".split()
    with monkeypatch.context() as patch:
        patch.setattr(TextClusterer, "fit", None)
        assert main(command) == main([*command, "--timezone", "Mars"]) == 1
    said = capsys.readouterr().err
    assert "2 of the 40 dates, such as 'soon', in row 40" in said and "--skip-bad-dates" in said
    assert "no time zone 'Mars'" in said
    assert main([*command, "--skip-bad-dates", "--timezone", "Europe/Berlin"]) == 0
    assert main("edit result --rename 0=Mine".split()) == 0
    with pytest.warns(UserWarning, match="leave out 2 of"):
        table = TextClusterer.load("result/model").trends(
            when, timezone="Europe/Berlin", skip_bad_dates=True, period="month"
        )
    assert table.groupby(table["time"].dt.month)["count"].sum().to_dict() == {2: 19, 3: 19}
