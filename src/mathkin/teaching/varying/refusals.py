"""Why a problem gets no variants, and the kinds of problem whose numbers must be left alone."""

from enum import Enum

from mathkin.text.cues import cues, words


class Refusal(Enum):
    """A reason in English and Chinese. Its name in lower case is `Variants.cause`."""

    NO_KEY = "It has no key to check the solver against.", "此题没有答案，无法核对解法。"
    PICTURE = "It has a picture, which may show its numbers.", "此题有图，图中可能标有数据。"
    NOT_SOLVED = "The solver is not sure how to work it.", "没有把握解出此题。"
    OTHER_KEY = "The solver does not arrive at its key.", "解得的结果与此题的答案不一致。"
    NOT_A_WORD_PROBLEM = "It is not a word problem with one question.", "此题不是只有一问的应用题。"
    NEEDS_OPTIONS = "It cannot be asked without its options.", "此题离不开选项。"
    REAL_FACTS = "Its numbers are facts about the world.", "题中的数据是客观事实，不能改动。"
    BOUND_NUMBERS = (
        "Its numbers must meet conditions that the working does not show.",
        "题中的数要满足算式之外的条件。",
    )
    FIXED_NUMBERS = "None of its numbers is safe to change.", "题中没有可以放心改动的数。"
    NO_NUMBERS_FIT = "No other numbers give sensible, tidy steps.", "找不到其他能使每一步都合理的数。"


_CITY = (
    "北京|上海|天津|重庆|南京|广州|深圳|武汉|西安|成都|杭州|济南|青岛|沈阳|郑州|长沙|昆明|拉萨|香港|哈尔滨"
)
_REAL_FACTS = cues(
    "地球|月球|太阳(?![能帽镜伞花])|[水金火木土]星|卫星|飞船|神舟|光的?[速传]|声音|音速|世界|全球|我国|中国(?!结)|全国",
    "长江|黄河|珠穆|[太大]平?[西洋]洋|[亚欧非美]洲|南极|长城|故宫|天安门|三峡|青藏|京[沪广九杭]|奥运|国旗|海拔",
    "人体|血液|骨[头骼]|心[脏跳]|[蓝鲸]鱼?的?体|蓝鲸|猎豹|鸵鸟|蜂鸟|汇率|兑换|个人所得税|马拉松|[结化]成[冰水]",
    f"(?:{_CITY}).{{0,3}}(?:{_CITY})",
    words(
        "earth|moon|mars|jupiter|planets?|satellite|speed of (?:light|sound)|everest|nile|pacific|atlantic"
    ),
    words("in the world|world's|united states|olympics?|marathon|bones|cheetah|blue whale|exchange rate"),
)
_BOUND_NUMBERS = cues(
    "连续|相邻|[奇偶质合素]数|因数[有的是]|整除|[两三四五]位数|[个十百]位|小数点|[看写抄算当]错|错[看写抄把]|[看写当]成|误",
    "约分|最简|斜边|三[条边].*直角三角形|等腰|循环|排列|规律",
    words("consecutive|digits?|prime|(?:even|odd) (?:numbers?|integers?)|divisible|hypotenuse|isosceles"),
    r"(?:直角三角形|right[- ](?:angled )?triangle)(?:\D+\d[\d.]*+){3}",
    # A result that is given as a fact must still follow from the other numbers.
    "公[约因倍]数|互质|(?:商|余数)(?:就?是|为|等于|=)? ?[0-9]",
    words("gcd|gcf|hcf|lcm|common (?:factor|divisor|multiple)s?"),
    words("quotient|remainder") + "(?: is| of| was)? [0-9]",
    words("mistak\\w+|pattern"),
    r"\.[0-9]{6}",  # A fraction that a program has written out.
)
_NEEDS_OPTIONS = cues("下[列面]|以下|哪", words("which|following|below|closest|best"))


def refusal_of(text: str, *, had_options: bool) -> Refusal | None:
    """Return what in a problem's wording rules out other numbers, if anything does."""
    if had_options and _NEEDS_OPTIONS.search(text):
        return Refusal.NEEDS_OPTIONS
    if _REAL_FACTS.search(text):
        return Refusal.REAL_FACTS
    return Refusal.BOUND_NUMBERS if _BOUND_NUMBERS.search(text) else None
