"""Train the shipped model on the corpus that LAZYEXTRACT_CORPUS names. Seeded.

With --folds DIR, also write DIR/0.npz to DIR/4.npz, each trained without that fold.
"""

import argparse
from pathlib import Path

from corpus import pages

from lazyextract.page.page import Page
from lazyextract.training.examples import make_example
from lazyextract.training.fit import fit_model
from lazyextract.training.folders import Label
from lazyextract.training.labels import Segments

SHIPPED = Path(__file__).resolve().parents[1] / "lazyextract" / "content" / "model" / "shipped.npz"
# The few news pages have the strictest labels: the body and nothing else. A recipe's say only
# what must be kept.
SET_WEIGHTS = {"wcxb": 1, "trafilatura": 1, "fundus": 4, "magic": 2, "threads": 1, "recipes": 0.3}
TREES = 150
# Those that the trees gain most from, less the slow ones that add next to nothing out of fold.
CHOSEN = {
    "text": "words link_density emphasis tag ending hidden cues cue_density",
    "neighbours": """previous_tag next_link_density since_heading section_words
        section_link_density""",
    "position": """by_blocks by_prose depth blocks_since_headline prose_since_headline
        links_since_headline headings_since_headline climb_from_headline nearer_prose
        nearer_prose_share""",
    "containers": """blocks_0 link_density_0 link_density_1 link_density_2 words_per_block_1
        words_per_block_2 link_rate_0 link_rate_2 heading_rate_2 image_rate_2 paragraph_rate_2
        until_end_0 opening_link_density_0 sibling_prose""",
    "paths": """word_share prose_share blocks words_per_block repeat_rate prose_before_first
        mean_ending""",
    "names": "story body figure caption related dialog legal list",
    "echoes": "earlier path_in_headline is_repeat copies in_description",
    "posts": "part count",
    "page": """blocks prose prose_share link_density headings images path_length
        headline_length dollar_signs digit_density is_shared_as_article is_declared_article
        is_declared_product""",
    "words": """own_names near_names next_names inherited inherited_from_best
        inherited_from_mean inherited_against text next_text heading_text page_text
        window_text path_text path_guess section_guess edges first_guess container_names_0
        container_inherited_1 container_inherited_2 container_text_0 container_text_2
        centre_weight centre_weight_before centre_page_weight centre_path_share
        centre_path_rank centre_container_share_0 centre_container_share_1 centre_winner_share
        centre_distance_from_winner centre_climb_from_winner centre_place_in_winner
        centre_climb_to_best centre_climb_from_best centre_depth_below_best centre_kin_before
        centre_winner_words""",
}
FEATURES = tuple(f"{group}.{name}" for group, names in CHOSEN.items() for name in names.split())


def truth(label: Label) -> str | Segments:
    if recipe := label.get("recipe"):
        return Segments(recipe["ingredients"] + recipe["steps"], ())
    return label["text"] if "text" in label else Segments(label["with"], label["without"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folds", type=Path, metavar="DIR")
    folds = parser.parse_args().folds

    # What `Extractor.fit` does, in two steps, so that six models read the pages once.
    examples = [
        (label["fold"], example)
        for name, weight in SET_WEIGHTS.items()
        for label, html in pages(name)
        if (example := make_example(Page(html), truth(label), FEATURES, label["site"], weight))
    ]
    fit_model([example for _, example in examples], trees=TREES).save(SHIPPED)
    for held_out in range(5) if folds else ():
        folds.mkdir(parents=True, exist_ok=True)
        rest = [example for fold, example in examples if fold != held_out]
        fit_model(rest, trees=TREES).save(folds / f"{held_out}.npz")


if __name__ == "__main__":
    main()
