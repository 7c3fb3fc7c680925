"""Fit the weights that tell a listing from other pages, and print their accuracy out of fold.

python benchmarks/fit_listing_weights.py

If the printed weights do better than the shipped ones, copy them into `SIGN_WEIGHTS` in
lazyextract/content/listing.py.

A label with `entries` or a listing's `type` marks a listing. One with another `type`, or with the
text of an article, a product or a recipe, marks another page. The remaining sets are left out:
their labels do not say what the pages are, and `pagers` holds many listings.

The page's type is left out of the fit and of the figures. Its model was trained on these very
pages, so it would seem surer here than it is on a new site.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from corpus import Label, pages, sets
from scipy.optimize import minimize
from scipy.special import expit

from lazyextract.content import listing
from lazyextract.content.posts import find_discussion
from lazyextract.page.page import Page

PENALTY = 0.5  # This keeps the weights small.
# The corpus has far fewer listings than other pages, so each counts for more. A page that only
# has a listing's type counts for less, since many of those list no links.
IMPORTANCE = {"listings": 12.0, "pages typed as listings": 2.0}
NAMES = list(listing.SIGN_WEIGHTS)


class Example(NamedTuple):
    kind: str
    fold: int
    signs: list[float]
    """They are all 0 if the page is a thread or has no group of links, so it is never a listing."""


def kind_of(label: Label) -> str | None:
    if "entries" in label:
        return "listings"
    if label.get("type") in listing.LISTING_TYPES:
        return "pages typed as listings"
    if label.get("type", "article") != "article" or "product" in label or "recipe" in label:
        return "other pages"
    return "articles" if {"type", "text", "with"} & label.keys() else None


def examples() -> Iterator[Example]:
    for name in sets():
        for label, html in pages(name):
            if kind := kind_of(label):
                page = Page(html, label["url"] if "entries" in label else None)
                signs = dict.fromkeys(NAMES, 0.0)
                if (groups := listing.link_groups(page)) and not find_discussion(page).is_thread:
                    signs |= listing.quick_signs(page, groups[0])
                    signs["next page"] = listing.has_next_page(page, groups[0])
                yield Example(kind, label["fold"], list(signs.values()))


def fit(known: list[Example]) -> np.ndarray:
    """A logistic regression. The weight of "any page" is its intercept, and is not penalised."""
    signs = np.array([one.signs for one in known])
    is_listing = np.array([one.kind in IMPORTANCE for one in known])
    importance = np.array([IMPORTANCE.get(one.kind, 1.0) for one in known])
    penalty = PENALTY * (np.array(NAMES) != "any page")

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        totals = signs @ weights
        value = importance @ (np.logaddexp(0, totals) - is_listing * totals)
        slope = signs.T @ (importance * (expit(totals) - is_listing))
        return value + penalty @ weights**2 / 2, slope + penalty * weights

    return minimize(loss, np.zeros(len(NAMES)), jac=True, method="L-BFGS-B").x.round(2)


def main() -> None:
    known = list(examples())
    folds = {one.fold for one in known}
    unseen = {fold: fit([one for one in known if one.fold != fold]) for fold in folds}
    fitted = fit(known)
    for name, weight in zip(NAMES, fitted, strict=True):
        print(f'    "{name}": {weight},')
    columns = {
        "out of fold": unseen,
        "in sample": dict.fromkeys(folds, fitted),
        "as shipped": dict.fromkeys(folds, np.array([*listing.SIGN_WEIGHTS.values()])),
    }
    print(" " * 32, *(f"{column:>12}" for column in columns))
    for kind in sorted({one.kind for one in known}):
        own, is_listing = [one for one in known if one.kind == kind], kind in IMPORTANCE
        shares = (
            np.mean([(weights[one.fold] @ one.signs > 0) == is_listing for one in own])
            for weights in columns.values()
        )
        figure = f"{kind} {'kept' if is_listing else 'left empty'}"
        print(f"{figure:32}", *(f"{share:12.3f}" for share in shares))


if __name__ == "__main__":
    main()
