"""A slip in a box gets advice that is true for that box."""

import random

import pytest

from tutorlib.views import parse

VALID = {
    parse.nested: "[[14, 21.5], [-12, 1e3]]",
    parse.number: "-21.5",
    parse.numbers: "14, -21.5",
    parse.shape: "(12, 3)",
    parse.index: "0, 1:-3, ...",
}


def message(parser, text):
    with pytest.raises(parse.InputError) as caught:
        parser(text)
    return str(caught.value)


@pytest.mark.parametrize(
    ("parser", "text", "advice"),
    [
        (parse.nested, "[14, 21], [12, 19]", "2 items are not inside a list"),
        (parse.nested, "[[14, 21], [12, 19]],", "comma at the end"),
        (parse.nested, "[[14, 21] [12, 19]]", "no comma between"),
        (parse.nested, "['a' 'b']", "no comma between"),
        (parse.nested, "([1, 2])", "Round brackets"),
        (parse.nested, "[21.5C]", "`21.5C` is not a number"),
        (parse.nested, "[21°C]", "`21°C` is not a number"),
        (parse.nested, "[1,, 2]", "no item before"),
        (parse.nested, "[08]", "0 at the start of `08`"),
        (parse.nested, "[1.2.3]", "more than one decimal point"),
        (parse.nested, "{1, 2}", "square brackets"),
        (parse.nested, "[(1, 2])", "out of order"),
        (parse.nested, "[NaN]", "`nan`"),
        (parse.nested, "[1《2]", "`《` (left double angle bracket)"),
        (parse.number, "1,000", "one number"),
        (parse.number, "3kg", "only the number"),
        (parse.number, "3 # 4", "`#`"),
        (parse.shape, "3x4", "comma between the lengths"),
        (parse.shape, "3 × 4", "comma between the lengths"),
        (parse.shape, "3.0", "is a float"),
        (parse.index, "1-3", "colon between"),
        (parse.index, "t[0]", "inside one pair of brackets"),
        (parse.index, "1:2:3:4", "two colons at most"),
        (parse.formula, "2(x + 1)", "`*` to multiply"),
        (parse.formula, "y = x", "after the `=`"),
        (parse.formula, "x +", "`+` needs something"),
        (parse.formula, "sin", "`sin(x)`"),
    ],
)
def test_the_slip_is_named(parser, text, advice):
    assert advice in message(parser, text)


@pytest.mark.parametrize("parser", VALID)
def test_full_width_text_reads_the_same(parser):
    wide = "".join("\u3000" if each == " " else chr(ord(each) + 0xFEE0) for each in VALID[parser])
    assert parser(wide) == parser(VALID[parser])


def test_a_full_width_formula_reads_the_same():
    assert float(parse.formula("ｘ＾２＋０。５")(3)) == 9.5


@pytest.mark.parametrize("parser", VALID)
def test_no_box_gives_another_boxs_advice(parser):
    pick, refused = random.Random(0), 0
    for _ in range(500):
        text, at = VALID[parser], pick.randint(0, len(VALID[parser]))
        text = text[:at] + pick.choice([*"xC ,;.[]()*%'-", ""]) + text[at + pick.randint(0, 1) :]
        try:
            parser(text)
        except parse.InputError as error:
            refused += 1
            assert "multiply" not in str(error) and "operator" not in str(error), text
            assert parser is parse.nested or "in quotes" not in str(error), text
            if "Try something like" in str(error):
                parser(str(error).split("`")[-2])
    assert refused > 200
