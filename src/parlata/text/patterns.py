"""The shapes of tokens. Every look-ahead is bounded, so that matching takes linear time."""

import re

APOSTROPHES = "'’‘`´ʼ"
# Combining marks and the soft hyphen belong to their word, though \w leaves them out.
_W = r"[\w\u0300-\u036f\u0483-\u0489\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0dff\u00ad]"
SUPERSCRIPTS, _FRACTIONS = "¹²³⁰⁴-⁹", "¼-¾⅐-⅞"
_WORD = rf"(?:(?![ʼ{SUPERSCRIPTS}{_FRACTIONS}]){_W})++"
_A = f"[{APOSTROPHES}]"
_NUMBER = r"\d++(?:(?:[.,:/x']|'')\d++)*+"
# What is typed against a number and is a word of its own: 200g, 6m², 3giorni, but not 400mila or 18enne.
_UNIT = r"(?:[kcdm]?m[²³]|(?:[glm]|[kmh]g|[cdm]l|[kcm]m|gr|mq|(?!mila|enn[ei]|esim|in[ae]\b)[a-zà-ù]{3,})\b)"
_PICTURES = r"\u2190-\u2bff\U0001f000-\U0001faff"
_URL_TAIL = rf"""[^\s<>"«»“”{_PICTURES}]*[^\s<>"«»“”{_PICTURES}.,;:!?)\]'’…]"""
_PICTURE = rf"[{_PICTURES}][\ufe0e\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]*+"

LINK = (
    rf"(?i:https?://|www\.)(?=[\w\[]){_URL_TAIL}"
    r"|https?:/{0,2}(?:…|\.\.\.)"  # cut short by the site
    r"|\w[\w.+-]{0,63}+@[\w-]{1,63}+(?:\.[a-zA-Z][\w-]{1,62}+){1,5}"
    rf"|(?:[\w-]{{1,63}}+\.){{1,3}}(?:it|com|org|net|eu|ly|tv|info|gov|edu)\b(?!{_A})(?:/{_URL_TAIL})?"
)
# An inline image or an attachment in base64, whose digits tell it from a long laugh.
ENCODED = r"(?:data:[\w/+.;=-]{1,80};base64,|(?=[A-Za-z0-9+/]{200})(?=\D{0,200}+\d))[A-Za-z0-9+/=]++"
MASK = r"\[(?:USER|URL|LOCATION)\]"
FOOTNOTE = r"\[\d{1,3}\]"
TAG = rf"@{_WORD}|\#{_WORD}(?:{_A}{_WORD})?"
EMOTICON = (
    r"(?:>(?=:))?[:;=]['’]?-?(?:\)++|\(++(?!\w)|(?:D++|P++|[Oo]++|S++|\*++|Q_++|[pc/3|])(?![\w/]))"
    r"|</?3++(?!\d)|\^[_.-]*+\^|-[._]++-(?:'')?|\*(?:[_-]++|[.oOuwQ^])\*|>(?:[._]|/++)<|[.;]_++[.;]"
    r"|(?<![^\s.!?])(?:\.-\.|[uU]\.[uU]|[oO]\.[oO]|v\.v|ç\.ç|[TçùèoOuU]_++[TçùéoOuU])(?![\w.])"
    r"|(?<!\S)(?:[DcC()]'?:|[cC(];)(?=[\r\n]| [@#]| http)"
)
REPEATED_PICTURE = re.compile(r"([\u2600-\u27bf\U0001f300-\U0001faff])(?=\ufe0f?\1(?![\u200d\U0001f3fb-\U0001f3ff]))")
EMOJI = rf"[\U0001f1e6-\U0001f1ff]{{2}}|[\d\#*]\ufe0f?\u20e3|{_PICTURE}(?:\u200d{_PICTURE})*+"

TOKEN = re.compile(
    rf"""(
      # Nearly all tokens, tried first for speed
      [a-zA-Zàèéìòù]++(?:(?=[ ,\n)»]|(?<=[a-z]{{2}})[.:;!?]\s)|(?<=[a-z])['’](?=[aeiouèAEIOU])) | ,(?![.…]) | \.(?=\s)
    | (?=\S)(?:
        {ENCODED} | {LINK} | {MASK} | {FOOTNOTE} | {EMOJI} | {TAG} | {EMOTICON}
      | (?:[a-zA-Z]\.){{2,12}}+(?:[a-zA-Z]\b)?  # U.S.A., s.p.a.
      | [A-Z][.&][A-Z](?![\w'’]) | [nN]° | °[CF]\b | [kcdm]?m[²³] | [{SUPERSCRIPTS}]++ | \d*+[{_FRACTIONS}]
      | \d\d?-\d\d?-\d{{2,4}}\b                 # a date with hyphens; a range is three tokens
      | {_NUMBER}(?:°(?![CF]\b)|\^|''|(?={_UNIT})|{_WORD})?  # 1.000,50  12:30  3/4/1958  2°  400mila
      | (?<!\w){_A}\d\d0?\b(?!{_A})             # '93, '800
      | (?<=\w){_A}s\b | O{_A}[A-Z][a-z]++ | e/o\b
      | {_WORD}(?:[-\u2010\u2011]{_WORD})*+(?:{_A}(?=\w|{_A}\d)(?!s\b))?
      | (?:,|[!?]++)(?:\.\.++|…)? | [.…]++ | '' | "{{2}} | <<(?!3) | >> | [-=]{{1,8}}+> | --++ | ==++ | \*\*++ | //++
      | \S[\u0300-\u036f\ufe0f]*+
    ))""",
    re.VERBOSE,
)

LINE_BREAKS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
LINE_BREAK = re.compile(f"[{LINE_BREAKS}]")
BLANK_LINE = re.compile(rf"(?>\r\n|[{LINE_BREAKS}])[^\S{LINE_BREAKS}]*+[{LINE_BREAKS}]|[\f\u2029]")
