"""What class names, ids, roles and tags say that an element is.

Each meaning, such as `SIDEBAR`, is called a kind. A kind is one bit, so an int holds a set of them.

>>> bool(meaning("post-comments has-sidebar") & COMMENTS), bool(meaning("no-sidebar") & SIDEBAR)
(True, False)
"""

import re
from functools import cache

from ..source.sieve import Sieve
from .languages import entries

KINDS: dict[str, int] = {}
"""Each kind's bit, by the kind's name. In languages.txt, a line `class <name>` adds a language's
own words for that kind."""
_ENGLISH: dict[str, str] = {}
_TAGS: dict[object, int] = {}
_ROLES: dict[str | None, int] = {}


def _kind(name: str, words: str = "", tags: str = "", roles: str = "") -> int:
    """Declare a kind by the words, tags and roles that mean it, and return its bit.

    In `words`, a `*` stands for any letters, and `topbar` also matches the name `top-bar`.
    """
    # This equals `1 << len(KINDS)`, which Cython would compute in a C integer with too few bits.
    bit = KINDS[name] = sum(KINDS.values()) + 1
    _ENGLISH[name] = words
    _TAGS.update({tag: _TAGS.get(tag, 0) | bit for tag in tags.split()})
    _ROLES.update({role: _ROLES.get(role, 0) | bit for role in roles.split()})
    return bit


# These kinds describe the story and its parts.
STORY = _kind("story", "article entry post story main content prose richtext rte markdown single")
ARTICLE = _kind("article", "article entry hentry post story headline")
BODY = _kind(
    "body", "body content text message msg prose markdown md cooked bbwrapper textcontent richtext"
)
TITLE = _kind("title", "title headline heading")
KICKER = _kind("kicker", "kicker overline topline eyebrow")
SUMMARY = _kind(
    "summary", "abstract deck dek description excerpt intro lead lede standfirst subhead* subtitle"
    " summary",
)  # fmt: skip
FIGURE = _kind(
    "figure", "figure gallery image img media photo picture slide slideshow video", "figure"
)
PLAYER = _kind("player", "player *player vjs", "video audio")
CAPTION = _kind("caption", "caption* *caption credit credits cutline legend", "figcaption")
CALLOUT = _kind("callout", "callout factbox infobox inset pullquote highlight")
EMBED = _kind("embed", "embed embedded tweet socialembed socialmediaembed")
QUOTE = _kind("quote", "quote quotes quoted blockquote", "blockquote")
CODE = _kind("code", tags="pre code")
REFERENCES = _kind(
    "references", "reference references footnote footnotes citation citations cite source sources"
)
COLLAPSED = _kind("collapsed", "accordion* collaps* expand* faq faqs spoiler toggle* tab tabs")
TAGS = _kind("tags", "tags taglist taglinks tagslist topics keywords labels")
CATEGORY = _kind("category", "category categories")

# These kinds say who wrote the story, and when.
AUTHOR = _kind(
    "author", "author authors *author *authors byline* *byline writer writers contributor"
    " contributors creator postedby username poster nick nickname commenter",
)  # fmt: skip
NAME = _kind("name", "name fn username nickname")
BIO = _kind("bio", "bio biography desc role job position designation affiliation location")
LABEL = _kind("label", "label prefix email twitter posts")
AVATAR = _kind("avatar", "avatar avatars gravatar initials")
META = _kind("meta", "meta *meta metadata byline* dateline tagline submitted attribution vcard")
INFO = _kind("info", "info *info details")
PROFILE = _kind("profile", "user profile member userinfo userdetails usercard")
DATE = _kind(
    "date", "date dates dtstart dtend dateline datetime time timestamp pubdate postdate entrydate"
)
PUBLISHED = _kind(
    "published",
    "publish* publication pubdate postdate entrydate posted created",
)
MODIFIED = _kind("modified", "*modified update updated lastmod edited lastedit")
JOINED = _kind("joined", "joined joindate registered")
CLOCK = _kind("clock", "today currentdate currenttime")
EVENT = _kind("event", "event events vevent")
OTHER_DATE = _kind(
    "other date", "event start dtstart begin end dtend deadline due expir* valid* deliver* build"
    " deploy* version funding round found* birth*",
)  # fmt: skip

# These mark what readers wrote.
COMMENT = _kind("comment", "comment", "comment", "comment")
COMMENTS = _kind("comments", "comments commentlist disqus responses replies")
REPLY = _kind("reply", "reply respond commentreply")
POST = _kind("post", "post postbit message msg reply answer question topic floor")
FORUM = _kind("forum", "forum* *forum bbs postbit postprofile viewtopic viewthread usertitle")
REVIEW = _kind("review", "review reviews testimonial testimonials")
SIGNATURE = _kind("signature", "signature sig")

# These mark the rest of the site.
MASTHEAD = _kind("masthead", "masthead topbar siteheader")
LOGO = _kind("logo", "logo* *logo brand branding sitetitle sitename blogtitle blogname")
HEADER = _kind("header", "header head siteheader", "header", "banner")
FOOTER = _kind("footer", "footer* *footer foot colophon", "footer", "contentinfo")
MENU = _kind(
    "menu", "menu* *menu *nav navi navbar navigat* *navigation dropdown", "nav", "navigation"
)
BREADCRUMB = _kind("breadcrumb", "breadcrumb* crumb crumbs")
CONTENTS = _kind("contents", "toc tableofcontents")
SIDEBAR = _kind("sidebar", "sidebar* *sidebar sidecol widgetarea")
ASIDE = _kind("aside", "aside rail", "aside", "complementary")
WIDGET = _kind("widget", "widget widgets")
RELATED = _kind(
    "related", "related* recommend* similar popular trending mostread recirc* crosslink upsell"
    " outbrain taboola yarpp",
)  # fmt: skip
TEASER = _kind("teaser", "teaser* *teaser recent latest")
ONWARD = _kind("onward", "prev previous next more readmore also pagination pager")
CAROUSEL = _kind("carousel", "carousel slider")
TAG_CLOUD = _kind("tag cloud", "tagcloud cloud")
AD = _kind("ad", "ad ads advert adverts advertis* sponsor sponsors sponsored promo promotion")
APPEAL = _kind("appeal", "newsletter* subscri* signup login donate donation cta")
SHARE = _kind("share", "share sharing sharedaddy social follow")
DIALOG = _kind(
    "dialog", "dialog modal popup popover overlay lightbox drawer flyout offcanvas toast", "dialog",
    "dialog alertdialog",
)  # fmt: skip
CONSENT = _kind("consent", "cookie* consent* cookieconsent gdpr cmpbox onetrust")
BANNER = _kind("banner", "banner* bar notice notification wall manager law sdk cookieconsent")
LEGAL = _kind("legal", "copyright disclaimer disclosure legal privacy republish*")
CONTROL = _kind(
    "control", "action actions attachments badge badges btn button buttons controls count like"
    " likes links options permalink rating reaction reactions report stats thanks toolbar tools"
    " tooltip vote voters votes voting",
)  # fmt: skip
UNSEEN = _kind("unseen", tags="template select svg script style")

# These are for shops and recipes. FORMER and OTHER_AMOUNT count only around an amount.
PRICE = _kind("price", "price* *price pricing prc amount money cost")
FORMER = _kind(
    "former", "old was compare strike* struck crossed rrp msrp mrp uvp original previous before"
    " regular retail listprice oldprice",
)  # fmt: skip
OTHER_AMOUNT = _kind(
    "other amount", "save saving savings shipping delivery installment* instalment* financ* monthly"
    " unit unitprice baseprice coupon warranty excluding excl minicart subtotal"
    " swatch* subscription",
)  # fmt: skip
INGREDIENTS = _kind("ingredients", "ingredient* *ingredients ingred")
STEPS = _kind("steps", "instruction* *instructions direction* method preparation step steps")

# These kinds name a container, and say nothing of what is inside it.
CARD = _kind("card", "card cards item items")
LIST = _kind("list", "list grid area section thread")
BOX = _kind("box", "wrap wrapper container box block node row holder inner outer")

# These parts of names hint at the type of the whole page, wherever they stand in it.
ARTICLE_STEMS = ("hentry", "entry-content", "articlebody", "article-body", "article__")
FORUM_STEMS = ("signature", "vote")  # Pages of articles use these two as well.
TOPIC_STEMS = ("topic", "thread", "question", "bbs", "forum")
REVIEW_STEMS = ("feedback", "product", "price")
ANSWER_STEM = "answer"

# The words after one of these say what the element has or lacks, as in `post-with-sidebar`.
NEGATIONS = frozenset("has have no not non with without is".split())
# A name with such a prefix gives a subject or a style, as `tag-cookies` and `text-caption` do.
_PREFIXES = frozenset("tag category format type tone text font bg".split())
# A name with such an ending gives a setting, as `ad-free` and `comments-enabled` do.
_SETTINGS = frozenset("none off free enabled disabled layout".split())
# Generated names spell short words by chance, as in `box-4ad7e1` and `jX9ad`.
_HASH = re.compile(r"(?:^|[-_])(?=[a-f]*+\d++[a-f])[\da-f]{4,}+(?![^\W_])|\d[a-z]{2}(?![a-z])")
_LONGEST_NAMES = 400  # This many characters of an attribute are read.
_SHORTEST_PART = 3  # Each of two words that are run together has at least this many letters.
_MOST_REMEMBERED = 16384
_meanings: dict[str, int] = {}  # This cache outlives the page, since sites share many names.
_sieves: dict[int, Sieve] = {}


def tag_meaning(tag: object) -> int:
    return _TAGS.get(tag, 0)


def role_meaning(role: str) -> int:
    return _ROLES.get(role, 0)


def meaning(names: str) -> int:
    """The kinds that any of the names in a class attribute, or an id, stand for."""
    found = _meanings.get(names)
    if found is None:
        found = 0
        for name in names[:_LONGEST_NAMES].split():
            kinds = _meanings.get(name)
            if kinds is None:
                kinds = _meanings[name] = _name_meaning(name)
            found |= kinds
        if len(_meanings) > _MOST_REMEMBERED:
            _meanings.clear()
        if len(names) <= _LONGEST_NAMES:
            _meanings[names] = found
    return found


def means(names: str, kinds: int) -> bool:
    """Whether the names mean one of these few kinds.

    For names that are not cached yet, this is far quicker than `meaning`.
    """
    return bool(names) and sieve_for(kinds).passes(names) and bool(meaning(names) & kinds)


def sieve_for(kinds: int) -> Sieve:
    """A sieve that passes all the names that mean one of the kinds."""
    sieve = _sieves.get(kinds)
    if sieve is None:
        # `_name_meaning` turns some sidebars into asides, so their words must pass too.
        wanted = kinds | SIDEBAR if kinds & ASIDE else kinds
        sieve = _sieves[kinds] = Sieve([w for w, found in known_words().items() if found & wanted])
    return sieve


def name_words(name: str) -> list[str]:
    """The words of one class or id in lower case, such as those of `post-authorName`."""
    words = []
    start = -1
    before = " "
    for place, letter in enumerate(name + " "):
        is_small, is_capital = "a" <= letter <= "z", "A" <= letter <= "Z"
        if start < 0:
            start = place if is_small or is_capital else -1
        elif not is_small and not (is_capital and before <= "Z"):
            words.append(name[start:place].lower())
            start = place if is_capital else -1
        elif is_small and before <= "Z" and start < place - 1:  # As in `HTMLPage`.
            words.append(name[start : place - 1].lower())
            start = place - 1
        before = letter
    return words


def word_meanings(name: str) -> list[int]:
    """The kinds of each word in one class name or id, with 0 for an unknown word.

    Words that do not say what the element is, such as those after "has", are left out.
    """
    may_be_hash = is_after_digit = False
    for letter in name:
        if letter == "[" or letter == ":":  # The name is a CSS framework's, such as `md:flex`.
            return []
        may_be_hash = may_be_hash or (is_after_digit and "a" <= letter <= "z")
        is_after_digit = "0" <= letter <= "9"
    words, table = name_words(_HASH.sub("-", name) if may_be_hash else name), known_words()
    if not words or words[-1] in _SETTINGS:
        return []
    if len(words) > 1 and words[0] in _PREFIXES and words[0] + words[1] not in table:
        return []
    found: list[int] = []
    previous = ""
    for word in words:
        if word in NEGATIONS:
            break
        if previous and previous + word in table:
            found[-1] = table[previous + word]
        elif word in table:
            found.append(table[word])
        else:
            found += _parts(word)
        previous = word
    return found


def _name_meaning(name: str) -> int:
    found = 0
    for kinds in word_meanings(name):
        found |= kinds
    # A name such as `article-sidebar` counts as an aside, because such an element often holds the
    # story's own byline, as an `<aside>` may.
    if found & SIDEBAR and (found & STORY or "layout" in name.lower()):
        return found & ~SIDEBAR | ASIDE
    return found


def _parts(word: str) -> tuple[int, ...]:
    """The kinds of a word that is not in the vocabulary as a whole.

    Two known words that are run together, as in `commentbody`, give two values. Any other word
    gives one value, from the entries with a `*` that match it.
    """
    table, by_letters = known_words(), _by_letters()
    found = 0
    for start in by_letters.get(word[:3], ()):
        if word.startswith(start):
            end = word[len(start) :]
            if end in table and len(end) >= _SHORTEST_PART:
                return table[start], table[end]
            found |= table.get(f"{start}*", 0)
    for end in by_letters.get(f"*{word[-3:]}", ()):
        if word.endswith(end) and word.removesuffix(end) not in NEGATIONS:
            found |= table[f"*{end}"]
    return (found,)


@cache
def _by_letters() -> dict[str, list[str]]:
    """An index of the known words by their first three letters.

    An ending such as `*menu` is listed under `*` and its last three letters.
    """
    found: dict[str, list[str]] = {}
    for word in known_words():
        if word[0] == "*":
            found.setdefault(f"*{word[-3:]}", []).append(word[1:])
        elif word[-1] != "*":
            found.setdefault(word[:3], []).append(word)
    return found


@cache
def known_words() -> dict[str, int]:
    table: dict[str, int] = {}
    for name, bit in KINDS.items():
        key = f"class {name}"
        foreign = [entry[key] for entry in entries().values() if key in entry]
        for word in " ".join([_ENGLISH[name], *foreign]).replace(",", "").split():
            for spelling in (word, word.strip("*")):
                table[spelling] = table.get(spelling, 0) | bit
    return table
