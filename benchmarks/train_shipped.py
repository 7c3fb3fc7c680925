"""Train the shipped model on the corpus that LAZYEXTRACT_CORPUS names. Seeded.

With --folds DIR, also write DIR/0.npz to DIR/4.npz, each trained without that fold.
"""

import argparse
from pathlib import Path

import numpy as np
from corpus import pages

from lazyextract.page.page import Page
from lazyextract.training.examples import Example, make_example, numbers
from lazyextract.training.fit import fit_model
from lazyextract.training.folders import Label
from lazyextract.training.labels import Segments

SHIPPED = Path(__file__).resolve().parents[1] / "lazyextract" / "content" / "model" / "shipped.npz"
# The few news pages have the strictest labels: the body and nothing else. A recipe's labels say
# only what must be kept.
SET_WEIGHTS = {"wcxb": 1, "trafilatura": 1, "fundus": 4, "magic": 2, "news": 2, "turing": 3}
SET_WEIGHTS |= {"threads": 1, "harvest": 1, "recipes": 0.3}
TREES = 150
# These are the features that the trees gain most from. Gravity and stopwords are left out, because
# they are slow and add nothing out of fold.
CHOSEN = {
    "text": """words link_density emphasis tag inline_tag images hidden cue_density any_ending
        link_target""",
    "neighbours": """previous_tag next_link_density window_link_density since_heading section_words
        section_link_density until_field section_cues""",
    "position": """by_blocks by_prose depth blocks_since_headline prose_since_headline
        links_since_headline headings_since_headline climb_from_headline nearer_prose
        nearer_prose_share surrounding_tag peers_since_headline""",
    "containers": """word_share_0 word_share_1 blocks_1 link_density_0 link_density_1 link_density_2
        words_per_block_2 link_rate_0 link_rate_1 link_rate_2 heading_rate_1 heading_rate_2
        until_end_0 sibling_prose""",
    "paths": """word_share prose_share blocks link_density words_per_block image_rate repeat_rate
        prose_before_first mean_ending scatter""",
    "names": "body figure caption callout related appeal list box",
    "echoes": "earlier path_in_headline is_repeat copies in_description",
    "posts": "part count",
    "cards": "count word_share prose_before",
    "detected": "other_story small_print notice hidden outside_thread share ingredient",
    "page": """declared_article called_article blocks prose prose_share link_density headings images
        path_length headline_length dollar_signs digit_density is_declared_article""",
    "words": """near_names next_names inherited inherited_from_best inherited_from_mean
        inherited_against text next_text heading_text page_text window_text path_text path_guess
        section_guess edges first_guess previous_guess next_guess centre_path_echo text_from_page
        container_names_0 container_names_1 container_inherited_1 container_inherited_2
        container_text_0 container_text_2 centre_weight centre_weight_before centre_page_weight
        centre_path_share centre_path_rank centre_container_share_0 centre_container_share_1
        centre_winner_share centre_distance_from_winner centre_climb_from_winner
        centre_place_in_winner centre_blocks_since_best centre_climb_to_best centre_climb_from_best
        centre_depth_below_best centre_kin_before centre_kin_after centre_since_kin centre_until_kin
        centre_weight_left_in_winner centre_winner_words""",
}
FEATURES = tuple(f"{group}.{name}" for group, names in CHOSEN.items() for name in names.split())


def truth(label: Label) -> str | Segments:
    if recipe := label.get("recipe"):
        return Segments(recipe["ingredients"] + recipe["steps"], ())
    return label["text"] if "text" in label else Segments(label["with"], label["without"])


def is_cut_short(label: Label, example: Example) -> bool:
    """Whether an article's label lacks many paragraphs that look just like those that it has.

    Such a page would teach the model to cut articles.
    """
    if "text" not in label or label.get("type", "article") not in ("article", "documentation"):
        return False
    words = np.reshape(example.rows, (len(FEATURES), -1))[FEATURES.index("text.words")]
    paths = numbers(example.outline.paths, int)
    is_body = paths == np.bincount(paths, example.labels * words).argmax()
    is_missing = is_body & (example.labels < 0.5) & (words > 15)
    return bool(is_missing.sum() >= 4 and words @ is_missing > words @ example.labels / 4)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folds", type=Path, metavar="DIR")
    folds = parser.parse_args().folds

    # This is what `Extractor.fit` does, in two steps, so that six models read the pages once.
    examples = [
        (label["fold"], example)
        for name, weight in SET_WEIGHTS.items()
        for label, html in pages(name)
        if (example := make_example(Page(html), truth(label), FEATURES, label["site"], weight))
        and not is_cut_short(label, example)
    ]
    fit_model([example for _, example in examples], trees=TREES).save(SHIPPED)
    for held_out in range(5) if folds else ():
        folds.mkdir(parents=True, exist_ok=True)
        rest = [example for fold, example in examples if fold != held_out]
        fit_model(rest, trees=TREES).save(folds / f"{held_out}.npz")


if __name__ == "__main__":
    main()
