"""Says why a block is left out: a detector found it, or the manual promises to drop it.

A model weighs each detector's finding as one feature among others. Where no model does, as with
gravity, a site rule or a model that was trained without that feature, the finding drops the block.
"""

from collections.abc import Callable, Container, Iterable
from enum import StrEnum

from ..elements.tables import data_tables
from ..metadata.byline_words import YEAR
from ..page import vocabulary as kind
from ..page.roles import HEADINGS
from . import notices
from .block_kinds import is_caption, is_dateline, is_story_byline, label_of
from .draft import Draft
from .other_stories import other_stories
from .paywalls import paywall_notice
from .posts import find_discussion
from .posts.parts import SENTENCE_ENDS
from .recipes import recipe_blocks

BYLINE_REACH = 5  # A byline stands within this many blocks of the headline.
LONGEST_DATELINE = 60  # A longer line with a date is a subtitle or the start of the story.
# Captions stay in the content only if the other text is shorter than the captions, and also has
# fewer bytes than this.
STORY = 600


class Reason(StrEnum):
    """Why a block is left out, in the words that `explain` shows."""

    HEADLINE = "headline"
    BYLINE = "byline"
    CAPTION = "caption"
    HIDDEN = "hidden"
    LABEL = "label"
    LINKS = "row of links"
    PAYWALL = "paywall notice"
    CONSENT = "consent banner"
    SCRIPT_WARNING = "script warning"
    PLAYER = "player"
    SMALL_PRINT = "small print"
    CONTENTS = "table of contents"
    OTHER_STORY = "another story"
    COMMENT = "reader comment"
    AROUND_POST = "around a post"
    TABLE = "table"
    REPEATED = "repeated"


DETECTORS: dict[str, dict[Reason, Callable[[Draft], Iterable[int]]]] = {
    "detected.other_story": {Reason.OTHER_STORY: other_stories},
    "detected.small_print": {Reason.SMALL_PRINT: notices.small_print},
    # These detectors share one feature, since each is too rare in the training pages to be weighed
    # alone.
    "detected.notice": {
        Reason.PLAYER: notices.players,
        Reason.CONTENTS: notices.tables_of_contents,
        Reason.LABEL: notices.labels,
        Reason.LINKS: notices.rows_of_links,
        Reason.CONSENT: notices.consent_banners,
        Reason.SCRIPT_WARNING: notices.script_warnings,
        Reason.REPEATED: notices.copies_without_scripts,
    },
    "detected.hidden": {Reason.HIDDEN: notices.hidden},
}
"""For each feature, its detectors. A detector gives an index twice where the evidence is strong."""


def detect(draft: Draft, feature: str) -> list[tuple[int, str]]:
    """The index of each block that one feature's detectors find, with the reason."""
    return [(i, reason) for reason, find in DETECTORS[feature].items() for i in find(draft)]


def exclusions(
    draft: Draft, weighed: Container[str] = (), keep_comments: bool = False
) -> dict[int, str]:
    """The blocks to drop whatever they score. `weighed` names the features of the model, if any."""
    reasons: dict[int, str] = {}
    for feature in DETECTORS:
        if feature not in weighed:
            reasons.update(detect(draft, feature))
    discussion = find_discussion(draft.page)
    reasons |= dict.fromkeys(_captions(draft), Reason.CAPTION)
    reasons |= dict.fromkeys(paywall_notice(draft.layout, draft.likely), Reason.PAYWALL)
    if not keep_comments:
        reasons |= dict.fromkeys(discussion.section, Reason.COMMENT)
    if discussion.is_thread:
        # A community's recipe may stand above its comments, outside any post.
        frames = set(discussion.frames).difference(recipe_blocks(draft.page))
        reasons |= dict.fromkeys(frames, Reason.AROUND_POST)
    else:
        reasons |= dict.fromkeys(_bylines(draft), Reason.BYLINE)
    comments = discussion.remarks + ([] if discussion.is_thread else discussion.posts)
    for comment in () if keep_comments else comments:
        reasons |= dict.fromkeys(range(comment.start, comment.end), Reason.COMMENT)
    if not draft.page.options.include_tables:
        for table in data_tables(draft.layout):
            reasons |= dict.fromkeys(range(table.box.start, table.box.end), Reason.TABLE)
    if draft.headline is not None:
        # An editor may paste the headline once more at the top of the story.
        near = draft.blocks[draft.headline : draft.headline + BYLINE_REACH + 1]
        for index, block in enumerate(near, draft.headline):
            if block is near[0] or (block.text == near[0].text and block.box.tag in HEADINGS):
                reasons[index] = Reason.HEADLINE
    return reasons


def _captions(draft: Draft) -> set[int]:
    """The blocks of captions, or none on a page that consists of captions, such as a gallery."""
    boxes = [
        box for box in draft.layout.boxes if box.tag == "figcaption" or "aption" in box.classes
    ]
    found = {
        index
        for box in boxes + draft.named(kind.CAPTION)
        if is_caption(box, draft.blocks)
        for index in range(box.start, box.end)
    }
    found.update(notices.unnamed_captions(draft))
    inside = sum(draft.size(index, index + 1) for index in found)
    return found if draft.total - inside >= min(inside, STORY) else set()


def _bylines(draft: Draft) -> list[int]:
    if (headline := draft.headline) is None:
        return []
    near = range(len(draft.blocks))[max(headline - BYLINE_REACH, 0) : headline + BYLINE_REACH + 1]
    found = [index for index in near if is_story_byline(draft.blocks[index])]
    return found + _lone_dateline(draft, headline + 1)


def _lone_dateline(draft: Draft, index: int) -> list[int]:
    """This block, if it is a few words with a date, such as "Ann Reed, 5 March 2024".

    If a later short line has a date too, as in a diary or a list of changes, the dates are content.
    """
    if index not in draft.likely or not is_dateline(line := draft.blocks[index]):
        return []
    if line.box.tag not in ("p", "div") or len(line.text) > LONGEST_DATELINE:
        return []
    # A sentence, a span of years and a line such as "Deadline: 5 March 2024" say something else.
    has_label = bool(label := label_of(line)) and not any(map(str.isdigit, label))
    if has_label or line.text.endswith(SENTENCE_ENDS) or len(YEAR.findall(line.text)) > 1:
        return []
    from ..metadata.dates.parse import parse_value  # It is slow to import, and seldom needed here.

    is_alone = not any(is_dateline(draft.blocks[other]) for other in draft.likely if other > index)
    return [index] if is_alone and parse_value(line.text) else []
