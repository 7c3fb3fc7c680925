"""Why a rule drops a block."""

from enum import StrEnum


class Reason(StrEnum):
    """Each value is what `explain` shows."""

    HEADLINE = "headline"
    BYLINE = "byline"
    CAPTION = "caption"
    HIDDEN = "hidden"
    LABEL = "label"
    CONSENT = "consent banner"
    PAYWALL = "paywall notice"
    SCRIPT_WARNING = "script warning"
    PLAYER = "player"
    SMALL_PRINT = "small print"
    CONTENTS = "table of contents"
    OTHER_STORY = "another story"
    COMMENT = "reader comment"
    AROUND_POST = "around a post"
    TABLE = "table"
    REPEATED = "repeated"
