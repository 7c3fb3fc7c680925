"""Train the shipped model on the corpus that LAZYEXTRACT_CORPUS names. Seeded.

With --folds DIR, also write DIR/0.npz to DIR/4.npz, each trained without that fold.
"""

import argparse
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from copies import old_copy, short_copy, thread_copies
from corpus import pages

from lazyextract.page.page import Page
from lazyextract.training.examples import Example, make_example, numbers
from lazyextract.training.fit import fit_model
from lazyextract.training.folders import Label
from lazyextract.training.labels import Segments

SHIPPED = Path(__file__).resolve().parents[1] / "lazyextract" / "content" / "model" / "shipped.npz"
# The few pages of `fundus` have the strictest labels: the body and nothing else. A recipe's labels
# say only what must be kept.
SET_WEIGHTS = {"wcxb": 1, "trafilatura": 1.3, "fundus": 4, "magic": 2.5, "news": 1, "turing": 1.5}
SET_WEIGHTS |= {"threads": 1, "harvest": 1, "recipes": 0.3}
# Pages of these types are few, and their content is the hardest to tell.
TYPE_WEIGHTS = dict.fromkeys(("listing", "collection", "product", "service"), 1.3)
# Each altered copy of a page has this share of the page's weight.
OLD_COPY_WEIGHT, SHORT_COPY_WEIGHT, THREAD_COPY_WEIGHT = 0.4, 0.2, 0.6
TREES = 400
# These are the features that the trees gain most from. Gravity and stopwords are left out, because
# they are slow and add next to nothing out of fold.
CHOSEN = {
    "text": """words link_density emphasis tag inline_tag hidden cue_density any_ending link_target
        cues capital_density extra_bytes""",
    "neighbours": """next_link_density window_link_density since_heading section_words
        section_link_density until_field section_cues gap""",
    "position": """by_blocks by_prose depth blocks_since_headline prose_since_headline
        links_since_headline headings_since_headline numbers_since_headline climb_from_headline
        nearer_prose nearer_prose_share surrounding_tag article skipped_since_headline""",
    "containers": """word_share_0 blocks_1 link_density_0 link_density_1 link_density_2
        words_per_block_2 link_rate_0 link_rate_1 link_rate_2 heading_rate_1 heading_rate_2
        until_end_0 sibling_prose image_rate_1 image_rate_2 paragraph_rate_1 repeat_rate_0
        repeat_rate_2 element_rate_1 elements_per_word_1""",
    "paths": """word_share prose_share blocks link_density words_per_block image_rate repeat_rate
        prose_before_first prose_paths_before spread mean_ending mean_gap scatter""",
    "names": """body figure caption callout related list box control story card collapsed review
        signature""",
    "echoes": "earlier path_in_headline is_repeat in_description",
    "posts": "part count path_share",
    "cards": "count word_share words_each link_density repeat_rate prose_before",
    "detected": "other_story small_print notice hidden share recipe",
    "page": """declared_article called_article blocks prose prose_share link_density headings images
        dollar_signs digit_density number_rate is_declared_article declared_product called_listing
        declared_forum called_forum headline_length path_length""",
    "words": """near_names next_names inherited inherited_from_best inherited_from_mean
        inherited_against text heading_text page_text window_text path_text path_guess section_guess
        edges first_guess previous_guess next_guess centre_path_echo text_from_page
        container_names_0 container_names_1 container_inherited_1 container_inherited_2
        container_text_0 container_text_1 container_text_2 centre_weight centre_weight_before
        centre_page_weight centre_path_share centre_path_rank centre_container_share_0
        centre_container_share_1 centre_winner_share centre_distance_from_winner
        centre_climb_from_winner centre_place_in_winner
        centre_climb_from_best centre_depth_below_best centre_kin_before
        centre_kin_after centre_since_kin centre_until_kin centre_weight_left_in_winner
        centre_winner_words own_names""",
}
FEATURES = tuple(f"{group}.{name}" for group, names in CHOSEN.items() for name in names.split())


def truth(label: Label) -> str | Segments:
    if recipe := label.get("recipe"):
        return Segments(recipe["ingredients"] + recipe["steps"], ())
    return label["text"] if "text" in label else Segments(label["with"], label["without"])


def ignore_missing_paragraphs(example: Example) -> None:
    """Give no weight to the paragraphs that an article's label lacks, if they are many.

    Such a label was cut short, and would teach the model to cut articles.
    """
    words = np.reshape(example.rows, (len(FEATURES), -1))[FEATURES.index("text.words")]
    paths = numbers(example.outline.paths, int)
    is_body = paths == np.bincount(paths, example.labels * words).argmax()
    is_missing = is_body & (example.labels < 0.5)
    is_paragraph = is_missing & (words > 15)
    if is_paragraph.sum() >= 4 and words @ is_paragraph > words @ example.labels / 4:
        example.weights[is_missing] = 0


def read_examples() -> Iterator[tuple[int, Example]]:
    """Yield each page's fold and example."""
    for name, set_weight in SET_WEIGHTS.items():
        for label, html in pages(name):
            page_type = label.get("type", "forum" if name in ("threads", "harvest") else "article")
            weight = set_weight * TYPE_WEIGHTS.get(page_type, 1)
            is_story = "text" in label and page_type in ("article", "documentation")
            versions = [(Page(html), truth(label), weight)]
            seed = name + label["file"]
            with suppress(ValueError):  # lxml refuses to write some characters.
                if page_type in ("article", "forum") and "recipe" not in label:
                    source, right = old_copy(html, truth(label), seed)
                    versions.append((Page(source), right, weight * OLD_COPY_WEIGHT))
                is_article = "text" in label and page_type == "article"
                if is_article and (short := short_copy(html, label["text"], seed)):
                    versions.append((Page(short[0]), short[1], weight * SHORT_COPY_WEIGHT))
                if page_type == "forum":
                    copies = thread_copies(html, label["text"], label.get("url"), seed)
                    versions += [(*copy, weight * THREAD_COPY_WEIGHT) for copy in copies]
            for number, (page, right, share) in enumerate(versions):
                if example := make_example(page, right, FEATURES, label["site"], share):
                    if is_story:
                        ignore_missing_paragraphs(example)
                    yield label["fold"], replace(example, teaches_words=number == 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folds", type=Path, metavar="DIR")
    folds = parser.parse_args().folds

    # This is what `Extractor.fit` does, in two steps, so that six models read the pages once.
    examples = list(read_examples())
    fit_model([example for _, example in examples], trees=TREES).save(SHIPPED)
    for held_out in range(5) if folds else ():
        folds.mkdir(parents=True, exist_ok=True)
        rest = [example for fold, example in examples if fold != held_out]
        fit_model(rest, trees=TREES).save(folds / f"{held_out}.npz")


if __name__ == "__main__":
    main()
