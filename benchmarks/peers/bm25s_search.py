"""bm25s with its own defaults and English stemming, in memory. See searching.py."""

import bm25s
import Stemmer
from searching import RESULTS, compare, notes_in

model, stemmer, paths = bm25s.BM25(), Stemmer.Stemmer("english"), []


def tokens(texts):
    return bm25s.tokenize(texts, stopwords="en", stemmer=stemmer, show_progress=False)


def load(folder):
    notes = notes_in(folder)
    paths.extend(notes)
    model.index(tokens(list(notes.values())), show_progress=False)


def search(question):
    [places], _ = model.retrieve(tokens([question]), k=RESULTS, show_progress=False)
    return [paths[place] for place in places]


compare(load, search)
