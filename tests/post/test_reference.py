"""Published columns, in the forms in which people save them."""

import numpy as np
import pytest
from whorl_post import InputError
from whorl_post.reading.reference import read_reference


def read(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "published.dat"
    path.write_bytes(text.encode(encoding))
    return read_reference(path)


@pytest.mark.parametrize(
    "text",
    [
        "0 1.5\n0.5 -0.025",
        "  0.0E+00   1.5D+00\n\n  5.0E-01  -2.5d-02  # late\n",
        "\N{FULLWIDTH DIGIT ZERO} 1.5\n0.5 -0.025",
        "0,1.5\r\n0.5,-0.025\r\n",
        "0, 1.5,\r0.5, -0.025,\r",
        "0;1,5\n0,5;-0,025\n;\n",
        "0\t1,5\n0,5\t\N{MINUS SIGN}0,025\n",
        "0 1,5\n0,5 -0,025\n",
        '\ufeff"time","dissipation"\n"0","1,5"\n"0,5","-0,025"\n',
        "Re 1600, on 512 points\n\nt eps\n---- ----\n0 1.5\n.5 -.025\nSource: a paper\n",
        "% a comment\n% t; energy; dissipation\n0; 9; 1.5\n0.2; 9; NA\n0.5; ; -0.025\n",
        "# Time  -  Energy  -  Dissipation rate (-dE/dt) - Enstrophy\n0 9 1.5 9\n0.5 9 -0.025 9\n",
        "run,time,dissipation,note\nA,0,1.5,first row\nB,0.5,-0.025,\n",
        "Re 1600\n0 1.5\n0.5 -0.025\n",
        "dissipation,time\n1.5,0\n-0.025,0.5\n",
        ",time,dissipation\n0,0,1.5\n1,0.5,-0.025\n",
        'VARIABLES = "t", "E", "dissipation"\nZONE I=2\n0 9 1.5\n0.5 9 -0.025\n',
        "t\tkinetic energy\tdissipation [m2/s3]\n0\t\t1.5\n0.5\t9\t-0.025\n",
        "t    Mean         Kinetic\n     dissipation  energy\n\n"
        "0    1.5          9\n0.5  -0.025       9\n",
        "time,Magnetic,Viscous energy,Energy\n,dissipation,loss,dissipation\n"
        "0,9,9,1.5\n0.5,9,9,-0.025\n",
        "t E dissipation\n[s] [m2/s2] [m2/s3]\n0 9 1.5\n0.5 9 -0.025\n",
        "time step,time,dissipation\n9,0,1.5\n9,0.5,-0.025\n",
    ],
)
def test_every_form_gives_the_same_numbers(tmp_path, text):
    assert np.array_equal(
        read(tmp_path, text).guess("time", "dissipation"), [[0, 0.5], [1.5, -0.025]]
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no line that holds numbers"),
        ("0 1 2\n1 2 3\n", "choose with --columns X,Y from 1, 2, 3"),
        ("t dissipation_a dissipation_b\n0 1 2\n", "cannot tell which column"),
        ("0 1\n1 2x\n2 3\n", "line 2: '2x' is not a number"),
        ("0 l.5\n1 2\n", "line 1: 'l.5' is not a number"),
        ("time,energy\n0,1\n", "cannot tell which column"),
        ("t,a\n#DIV/0!,1\n1,2\n", "line 2: '#DIV/0!' is not a number"),
        ("t,dissipation,a\n0,,1\n", "no row with numbers"),
        ("0 1\n1\n2 3\n", "line 2: 1 columns, and others have 2"),
        ("0.5;1,234\n", "both points and commas"),
        ("0;1,234\n1;2,500\n", "line 1: the comma in '1,234' may mark decimals or thousands"),
        ("t,dissipation error,a\n0,1,2\n", "cannot tell which column"),
        ("t,magnetic dissipation\n0,1\n", "cannot tell which column"),
        ("t,disipation,a\n0,1,2\n", "the nearest is 'disipation'"),
        ("Time Kinetic energy\n0 1\n", "cannot tell which column"),
        ("t dissipation\ninf 1\n1 2\n", "line 2: 'inf' is not a number"),
        ("k,dissipation\n0,1\n", "is 'time'"),
        ("dissipation,tau\n0,1\n", "is 'time'"),
        ("Decay time\n0 1\n", "is 'dissipation'"),
        ("time energy\n(s) (J)\n0 1\n", "cannot tell which column"),
        ("0 1\n1 2\n2 3\n\n# another\n0 7\n1 8\n", "line 6: a second table starts"),
    ],
)
def test_doubt_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text).guess("time", "dissipation")


def test_columns_by_number_or_name_and_other_encodings(tmp_path):
    table = read(tmp_path, "# Müller\na b c\n1 2 3\n", "latin-1")
    assert np.array_equal(table.pick("3", "B"), [[3], [2]])
    with pytest.raises(InputError, match="1 a, 2 b, 3 c"):
        table.pick("0", "b")
    with pytest.raises(InputError, match="UTF-8"):
        read(tmp_path, "1 2\n", "utf-16")


def test_a_header_of_two_lines_is_read_by_position(tmp_path):
    table = read(
        tmp_path,
        "# Time  Total    Mean      Integral\n"
        "#       energy   helicity  length scale\n"
        "  0     2        3         4\n",
    )
    assert table.names == ["Time", "Total energy", "Mean helicity", "Integral length scale"]
    assert np.array_equal(table.pick("1", "helicity"), [[0], [3]])


def test_names_that_differ_in_case_or_a_sign_are_told_apart(tmp_path):
    table = read(tmp_path, "y y+ e E\n1 2 3 4\n")
    assert np.array_equal(table.pick("y", "E"), [[1], [4]])
    assert np.array_equal(table.pick("y+", "e"), [[2], [3]])
