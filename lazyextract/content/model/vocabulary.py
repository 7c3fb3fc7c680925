"""Families of words that mean the same on any site, however rare each is in the training pages.

Only a word's first eight bytes count, so longer words cover their own inflections.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from .hashing import TABLE_SIZE, Ints, Strings, Words

NAME_FAMILIES = (
    # The content itself, and its opening summary.
    "article articlebody body bodytext content entry main post prose richtext rte story markdown",
    """abstract chapo deck dek description entradilla excerpt ingress intro lead leadtext lede perex
    standfirst subhead subheadline subtitle summary vorspann bajada""",
    # Parts of an article that are not its running text.
    """bild bildunterschrift caption credit credits figcaption figure foto gallery image img
    legend legende media photo picture slide slider slideshow video player carousel""",
    """aside callout factbox infobox inset kasten pullquote highlight embed tweet twitter instagram
    box""",
    """author authors autor bio biography byline date dateline meta metadata published signature
    time timestamp tags tag categories category""",
    # Things around the content.
    """also card crosslink latest more next outbrain popular prev previous readmore recirc
    recommended related similar taboola teaser trending upsell yarpp""",
    """ad ads advert advertisement banner cta donate donation newsletter paywall promo promotion
    signup sponsor sponsored subscribe subscription share sharing social follow werbung""",
    """cmp consent cookie cookies dialog drawer flyout gdpr lightbox modal offcanvas onetrust ot
    overlay popover popup privacy pum toast tooltip""",
    """breadcrumb breadcrumbs colophon contentinfo copyright disclaimer disclosure footer footnote
    footnotes legal menu nav navbar navigation pagination sidebar toc toolbar widget
    complementary""",
    """comment comments commentlist disqus kommentar kommentare rating replies reply respond review
    reviews testimonial testimonials""",
    "hidden hide invisible none mobile print",
)

# Words of appeals to the reader, of credits and of small print.
TEXT_FAMILIES = (
    """abo abonnieren abonnez abonner abonneer donate donation inbox newsletter patreon spende
    spenden subscribe subscription suscríbete suscribirse iscriviti assine prenumerera zapisz
    unterstütze signup""",
    """facebook instagram linkedin pinterest telegram tiktok twitter whatsapp youtube follow folgen
    síguenos suivez share teilen partager compartir app""",
    """click klicken klick cliquez clic clicca kliknij here hier ici aquí read lesen lies lire lisez
    lee leer leia leggi lees läs czytaj related weiterlesen siehe watch voir mira""",
    """abbildung afp alamy bild credit crédit dpa foto fotos getty illustration image images imago
    photo photograph pictured pixabay quelle screenshot shutterstock source symbolbild unsplash fot
    фото""",
    """affiliate commission consent cookie cookies copyright datenschutz disclaimer impressum
    javascript privacy reserved terms vorbehalten werbung anzeige advertisement publicidad
    publicité sponsored browser""",
    """author autor autorin contact contributed correspondent editing editor email journalist
    kontakt posted published redakteur redaktion reporter reporting updated aktualisiert
    veröffentlicht writer""",
)

# What kind of page its address, its declared types and its body's classes speak of.
PAGE_FAMILIES = (
    "article blog blogposting news newsarticle post single story published",
    "product products offer dp item itm sku price",
    """archive catalog categories category collection collections itemlist list listing search
    shop tag best top""",
    "community discussion forum forums qapage question questions thread threads topic viewtopic",
    "api doc docs documentation guide learn manual reference techarticle tutorial wiki",
    "service services solutions pricing features localbusiness home faqpage",
)


def family_members(words: Words, families: tuple[str, ...]) -> tuple[Ints, Ints]:
    """For each word that belongs to a family: the family, and the string that holds the word."""
    numbers = _family_numbers(families).take(words.hashes)
    members = (numbers != 0).nonzero()[0]
    return numbers.take(members).astype(np.intp) - 1, words.owners.take(members)


@cache
def _family_numbers(families: tuple[str, ...]) -> NDArray[np.uint8]:
    """By hash: a word's family, counted from 1, or 0."""
    numbers = np.zeros(TABLE_SIZE, np.uint8)
    words = Strings(list(families)).words()
    numbers[words.hashes] = words.owners + 1
    return numbers
