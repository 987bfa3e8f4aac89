import pytest

from mathkin.errors import InputError
from mathkin.exercise import Exercise

ROUTE = "几何->平面图形->三角形"
EXERCISES = [
    Exercise("求三角形的面积。", id="area", concepts=[ROUTE], extra={"grade": 5, "tags": ["easy", "new"]}),
    Exercise(
        "一个圆的周长是12.56厘米，半径是多少？", id="circle", concepts=["几何->圆"], extra={"grade": 6.0}
    ),
    Exercise("用三角板画一个多角形。", id="draw", extra={"grade": "5", "tags": "Easy"}),
    Exercise("How many triangles are in the figure?", id="count", options=["a dozen", "none"]),
    Exercise("$x^{2}+1=5$", id="bare", concepts=["一元二次方程"]),
]


@pytest.fixture(scope="module")
def small(new_bank):
    with new_bank() as bank:
        bank.add(EXERCISES)
        yield bank


@pytest.mark.parametrize(
    ("keywords", "expected"),
    [
        ("面积", {"area"}),
        ("圆", {"circle"}),
        ("三角", {"area", "draw"}),
        ("三角形", {"area"}),
        ("周長 半径", {"circle"}),
        ("周长，面积", set()),
        ("TRIANGLE", {"count"}),
        ("dozen", {"count"}),
        ("二次方程", {"bare"}),
        ("x²+1", {"bare"}),
        ("x^", {"bare"}),
        ("12.56", {"circle"}),
        ('"many triangles"', {"count"}),
        ('"triangles many"', set()),
        ("面积 OR 周长", set()),
        ("words: NEAR(a b) * '); DROP TABLE texts; -- \0 \"", set()),
    ],
)
def test_keywords(small, keywords, expected):
    assert {exercise.id for exercise in small.search(keywords)} == expected


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, ["area", "circle", "draw", "count", "bare"]),
        ({"concept": ROUTE}, ["area"]),
        ({"concept": "几何 -> 平面图形"}, ["area"]),
        ({"concept": "几何"}, ["area", "circle"]),
        ({"concept": ["圆", "一元二次方程"]}, ["circle", "bare"]),
        ({"concept": '" OR *'}, []),
        ({"language": "en"}, ["count", "bare"]),
        ({"language": "zh"}, ["area", "circle", "draw", "bare"]),
        ({"where": {"grade": 5}}, ["area", "draw"]),
        ({"where": {"grade": ["6", 7]}}, ["circle"]),
        ({"where": {"grade": 5, "tags": "easy"}}, ["area", "draw"]),
        ({"where": {"tags": "easy"}, "concept": "几何"}, ["area"]),
    ],
)
def test_both_searches_take_the_same_filters(small, filters, expected):
    assert [exercise.id for exercise in small.search(**filters)] == expected
    assert {match.exercise.id for match in small.similar("三角形的面积", **filters)} == set(expected)


def test_filters_apply_before_the_cut(sample):
    query = "树上有9只小鸟，飞走了4只，还剩几只？"
    matches = sample.similar(query, where={"grade": 9})
    assert [match.exercise.extra["grade"] for match in matches] == [9] * 5


def test_keyword_results_are_cut_to_the_nearest(sample):
    assert sample.search("多少", k=3) == sample.search("多少", k=100)[:3] != []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"where": {"garde": 5}}, "column 'garde'"),
        ({"where": "grade=5"}, "where must"),
        ({"where": {"grade": []}}, "grade must"),
        ({"where": {"grade": None}}, "grade must"),
        ({"language": "fr"}, "language must"),
        ({"concept": [["a"]]}, "concept must"),
        ({"min_score": 40}, "min_score must"),
    ],
)
def test_a_bad_filter_is_refused(small, arguments, message):
    with pytest.raises(InputError, match=message):
        small.similar("面积", **arguments)


@pytest.mark.parametrize(
    "keywords", [None, "？", "a" * 30_000, "三角" * 9 + "圆 " * 2000], ids=["none", "stop", "long", "many"]
)
def test_unusable_keywords_are_refused(small, keywords):
    with pytest.raises(InputError):
        small.search(keywords)


def test_a_long_phrase_is_searched_for(small):
    assert small.search("".join(chr(0x4E00 + n) for n in range(1000))) == []


def test_an_exercise_with_too_many_values_to_index_is_skipped(bank):
    most, more = (Exercise("1+1", extra={"seen": list(range(count))}) for count in (5000, 5001))
    report = bank.add([most, more])
    assert (report.added, report.skipped[0].cause) == (1, "its other columns list more than 5,000 values")


@pytest.mark.parametrize("asked", [{}, {"language": "zh"}, {"keywords": "三角"}])
def test_pages_join_up(small, asked):
    whole = small.search(**asked)
    assert len(whole) > 1
    assert [found for skip in range(6) for found in small.search(k=1, skip=skip, **asked)] == whole
    with pytest.raises(InputError, match="skip"):
        small.search(skip=-1)
    with pytest.raises(InputError, match="skip"):
        small.search("三角", skip=10**9)
    assert small.search(skip=10**9) == []


def test_contents_offer_what_filters_take(small):
    contents = small.contents()
    assert contents.count == 5
    assert contents.concepts == {ROUTE: 1, "几何->圆": 1, "一元二次方程": 1}
    assert contents.columns == {"grade": ["5", "6"], "tags": ["easy", "new"]}
