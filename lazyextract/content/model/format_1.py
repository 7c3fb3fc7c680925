"""Supports model format 1, whose files name only groups of features, with rows in this order."""

from collections.abc import Iterable
from functools import partial

from ...page import vocabulary as kind
from .columns import Column
from .cues import named_around
from .features import Features
from .measures import Measures

_ROWS = {
    "text": """words link_density emphasis stopwords word_length tag inline_tag ending images hidden
        digit_density capital_density comma_density stop_density symbol_density stops cues
        cue_density""",
    "neighbours": """previous_words previous_link_density previous_tag previous_ending next_words
        next_link_density next_tag next_ending window_words window_link_density window_prose
        since_prose until_prose since_heading heading_tag section_words section_link_density""",
    "position": """by_blocks by_prose blocks_since_headline prose_since_headline
        links_since_headline headings_since_headline""",
    "gravity": """weight distance_from_winner place_in_winner climb_to_best climb_from_best
        depth_below_best is_kin kin_before kin_after blocks_since_best""",
    "containers": """word_share_0 word_share_1 word_share_2 blocks_0 blocks_1 blocks_2
        link_density_0 link_density_1 link_density_2 gravity.container_share_0
        gravity.container_share_1 gravity.container_share_2 words_per_block_0 words_per_block_1
        words_per_block_2 link_rate_0 link_rate_1 link_rate_2 heading_rate_0 heading_rate_1
        heading_rate_2 image_rate_0 image_rate_1 image_rate_2 paragraph_rate_0 paragraph_rate_1
        paragraph_rate_2 holds_headline_0 holds_headline_1 holds_headline_2 since_start_0
        since_start_1 until_end_0 until_end_1""",
    "paths": "word_share blocks link_density gravity.path_share words_per_block",
    "names": """any_content any_summary any_media any_inset any_byline any_teaser any_promotion
        any_dialog any_furniture any_comment any_hidden""",
    "echoes": "earlier in_winner is_repeat copies in_declared_body in_description",
    "posts": "part number count",
    "page": """declared_article called_article declared_product called_product declared_listing
        called_listing declared_forum called_forum declared_manual called_manual declared_service
        called_service blocks prose prose_share headings images gravity.winner_prose
        gravity.winner_share gravity.winner_words path_length headline_length dollar_signs
        digit_density is_dated""",
    "words": """near_names own_names container_names_0 container_names_1 container_names_2 inherited
        inherited_from_best inherited_from_mean container_inherited_0 container_inherited_1
        inherited_against text heading_text page_text container_text_0 container_text_1 path_text
        edges previous_names previous_text next_names next_text""",
}

# Format 1 sorted class names into wider families than the vocabulary's kinds.
_FAMILIES = {
    "content": kind.STORY | kind.BODY,
    "summary": kind.SUMMARY,
    "media": kind.FIGURE | kind.CAPTION | kind.PLAYER | kind.CAROUSEL,
    "inset": kind.ASIDE | kind.CALLOUT | kind.EMBED,
    "byline": kind.AUTHOR | kind.META | kind.DATE | kind.PUBLISHED | kind.TAGS | kind.CATEGORY,
    "teaser": kind.RELATED | kind.TEASER | kind.ONWARD,
    "promotion": kind.AD | kind.APPEAL | kind.SHARE,
    "dialog": kind.DIALOG | kind.CONSENT,
    "furniture": kind.MENU
    | kind.BREADCRUMB
    | kind.FOOTER
    | kind.LEGAL
    | kind.SIDEBAR
    | kind.WIDGET,
    "comment": kind.COMMENT | kind.COMMENTS | kind.REPLY | kind.REVIEW,
    "hidden": kind.UNSEEN,
}


def _named(kinds: int, m: Measures) -> Column:
    return named_around(m.outline, m.sums.words, (kinds,))[0]


RETIRED: Features[Measures] = {
    f"names.any_{name}": partial(_named, kinds) for name, kinds in _FAMILIES.items()
}
"""Features that no new model is trained on."""


def feature_names(groups: Iterable[str]) -> list[str]:
    return [row if "." in row else f"{g}.{row}" for g in groups for row in _ROWS[g].split()]
