"""Write stopwords/*.txt from the Stopwords ISO collection (MIT licence, Gene Diaz and others).

    pip install stopwordsiso && python scripts/make_stopwords.py

The collection is made for search engines and has many words that menus use too. Only short words
are kept, as those are the ones that hold sentences together, and English has a list of our own.
"""

import unicodedata
from pathlib import Path

import stopwordsiso

FOLDER = Path(__file__).resolve().parents[1] / "stopwords"
LONGEST = 6
MOST = 400
ENGLISH = """a after again against also although am an and any are as at be because been before
being between both but by can could did do does during each even few for from had has have he her
here him his how however i if in into is it its just may me might most much must my no nor not of
off on once only or other our out over own said same she should since so some still such than that
the their them then there these they this those though through to too under until up very was we
were what when where whether which while who whom whose why will with would yet you your"""


def is_word(text: str) -> bool:
    return bool(text) and all(unicodedata.category(character)[0] in "LM" for character in text)


def pruned(lang: str) -> list[str]:
    if lang == "en":
        return ENGLISH.split()
    words = {word.lower() for word in stopwordsiso.stopwords(lang) if is_word(word)}
    # Lists of other scripts carry stray English words.
    if sum(word.isascii() for word in words) < len(words) / 10:
        words = {word for word in words if not word.isascii()}
    short = (word for word in words if len(word) <= LONGEST)
    return sorted(sorted(short, key=lambda word: (len(word), word))[:MOST])


if __name__ == "__main__":
    for lang in stopwordsiso.langs():
        (FOLDER / f"{lang}.txt").write_text("\n".join(pruned(lang)) + "\n", encoding="utf-8")
