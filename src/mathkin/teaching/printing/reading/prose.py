"""The words between formulas: LaTeX's commands for text, scripts, stress, blanks and line breaks."""

import re
from collections.abc import Iterator

from mathkin.teaching.printing.content import Blank, Style, Text
from mathkin.teaching.printing.reading.repairs import CIRCLED, DOTTED_DIGIT, circled
from mathkin.text.markup import commands
from mathkin.text.markup.digits import LOW_LINE
from mathkin.text.markup.latex import is_line_break
from mathkin.text.notation import is_word

# Control characters, which have been removed from the text.
OPENS: dict[Style, str] = {"bold": "\x11", "italic": "\x12", "underline": "\x13", "strike": "\x14"}
CLOSE = "\x0f"
NEW_LINE = Text("\n")

_STYLES: dict[str, Style | None] = {
    **dict.fromkeys(commands.TEXT_STYLES),
    **{mark: style for style, mark in OPENS.items()},
    **{
        "textbf": "bold",
        "textit": "italic",
        "emph": "italic",
        "uline": "underline",
        "underline": "underline",
    },
    **{"^": "super", "_": "sub", "textsuperscript": "super", "textsubscript": "sub"},
}
_SPACE = r"(?:[\s~_]|\\[ _,]|\\q?quad|\\hspace\*?\{[^{}]{0,20}\})"
_TOKEN = re.compile(
    rf"""(?P<blank>(?:\\_){{2,}}+ | _{{2,}}+ | ＿{{2,}}+ | \\(?:uline|underline)\ ?\{{{_SPACE}*+\}}
                  | \\(?:fillin|blank)\b | \\rule(?:\[[^\[\]]{{0,20}}\])?(?:\{{[^{{}}]{{0,20}}\}}){{2}})
       | (?P<brackets>（{_SPACE}*+[）)] | \((?:{_SPACE}++[）)] | (?<![A-Za-z]\()\)))
       | (?:\\(?P<style>{"|".join(filter(str.isalpha, _STYLES))})\ ?|(?P<script>[\^_]))\{{
       | \^[\w.]{{1,9}}(?:\^\w+)++ | (?<=[\w)])\^(?P<power>-?\d+(?:\.\d+)?|[a-z](?![a-z]))
       | \\(?P<command>[A-Za-z]+)(?:\{{\}})? | \\(?P<escaped>[^A-Za-z\d\n]) | \{{(?P<shielded>[\[\],])\}}
       | (?P<mark>[\x11-\x14]) | (?P<tildes>~[ ~]*+) | `` | '' | [^\\{{}}^_＿~`'(（\x0f\x11-\x14]+ | .""",
    re.VERBOSE | re.DOTALL,
)
_LAYOUT = re.compile(
    r"\\(?:begin|end)\{(?:center|flushleft|quote|itemize|enumerate|table|figure)\}|\\[hv]space\*?\{[^{}]*\}"
)
_STRESS = re.compile(r"(?<![A-Za-z\d)*])\*\*([^\s*][^*\n]{0,500}+)\*\*(?![A-Za-z\d(*])")
_UNDERLINED = re.compile(rf"(\d){LOW_LINE}")
_SPACES = re.compile(r"[ \t]{2,}|\t")
_WORD_AT_END = re.compile(r"[A-Za-z]+\.?$")
_BREAKS = frozenset(("\\", "par", "newline", "break", "linebreak"))
_QUOTES = {"``": "“", "''": "”"}


def simplified(prose: str) -> str:
    """Rewrite the markup that takes no more than a replacement."""
    prose = CIRCLED.sub(circled, _LAYOUT.sub(" ", prose))
    # Text fonts draw a combining mark through a digit, where it is not seen.
    prose = DOTTED_DIGIT.sub(r"\\dot{\1}", _UNDERLINED.sub(rf"{OPENS['underline']}\1{CLOSE}", prose))
    return _STRESS.sub(rf"{OPENS['bold']}\1{CLOSE}", prose)


class Prose:
    """Reads the stretches of one text in turn, since a style may last across a formula."""

    def __init__(self) -> None:
        self._open: list[Style | None] = []
        self._literal_braces = 0
        self._quoting = False

    @property
    def styles(self) -> frozenset[Style]:
        """The styles in force."""
        return frozenset(style for style in self._open[-8:] if style)

    def read(self, prose: str) -> Iterator[Text | Blank]:
        """Yield the pieces of a stretch, with `NEW_LINE` for each line break."""
        for match in _TOKEN.finditer(prose):
            token = match[0]
            if match["blank"]:
                yield Blank()
            elif (match["power"] or match["script"]) and self.styles & {"super", "sub"}:
                # Text has one level of scripts, and 2^{3^2} must not look like the 32nd power.
                self._literal_braces += bool(match["script"])
                yield Text(token, self.styles)
            elif match["power"]:
                yield Text(match["power"], self.styles | {"super"})
            elif opened := match["style"] or match["script"] or match["mark"]:
                self._open.append(_STYLES[opened])
            elif token == CLOSE or (token == "}" and self._open and not self._literal_braces):
                del self._open[-1:]
            else:
                self._literal_braces = max(self._literal_braces + (token == "{") - (token == "}"), 0)
                first, *rest = self._shown(match).split("\n")
                yield Text(first, self.styles)
                for text in rest:
                    yield from (NEW_LINE, Text(text, self.styles))

    def _shown(self, match: re.Match[str]) -> str:
        token = match[0]
        if match["brackets"]:
            return "（\u2060\u3000\u2060\u3000\u2060）" if token[0] == "（" else "(" + "\xa0" * 6 + ")"
        if name := match["command"] or match["escaped"]:
            return _command(name, token)
        if match["tildes"]:
            before = _WORD_AT_END.search(match.string, max(match.start() - 20, 0), match.start())
            ties = token.count("~") > 1 or (before and (before[0][-1] == "." or is_word(before[0])))
            return _SPACES.sub(_gap, token.replace("~", " ")) if ties else token
        if token == "``" or (token == "''" and self._quoting):
            self._quoting = token == "``"
            return _QUOTES[token]
        return match["shielded"] or _SPACES.sub(_gap, token)


def _command(name: str, token: str) -> str:
    if name in _BREAKS:
        return "\n"
    if name == "item":
        return "\n•"
    if name in ("quad", "qquad"):
        return "\u2003" * (len(name) - 3)
    if name in commands.SYMBOLS:
        return commands.SYMBOLS[name]
    if name in ",:;":
        return "\u2009"
    if name == "textbackslash":
        return "\\"
    return "\n" + name[1:] if is_line_break(name) else token


def _gap(spaces: re.Match[str]) -> str:
    """Keep a wide gap, such as the one between two sums on a line."""
    return " " if spaces[0] == "  " else " \u2003"
