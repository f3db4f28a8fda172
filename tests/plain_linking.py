"""The paper's Algorithm 1 written plainly, a lemma at a time. Tests and benchmarks compare with it."""

import numpy as np


class PlainLinker:
    def __init__(self, lexicon, model, neighbours=10):
        self.model, self.count = model, neighbours
        self.ids = {word: id for id, word in enumerate(model.words)}
        self.units = model.vectors / np.linalg.norm(model.vectors, axis=1, keepdims=True)
        self.lexicon = lexicon

    def disambiguate(self, word, context):
        """The word's likeliest prototype by equation 1."""
        model = self.model
        slots = np.flatnonzero(model.rows[word] >= 0)
        vectors = model.vectors[model.rows[word, slots]]
        scores = np.log(model.priors[word, slots])
        for other in context if len(slots) > 1 else []:
            path = model.paths[other]
            signs = 1 - 2 * (path & 1).astype(int)
            scores = scores - np.logaddexp(0, -signs * (vectors @ model.nodes[path >> 1].T)).sum(axis=1)
        return vectors[scores.argmax()]

    def sense_vector(self, word, synset, own):
        related = [synset, *(other for other in self.lexicon.neighbours[synset] if other not in own)]
        lemmas = [self.lexicon.terms[term].lower() for one in related for term in self.lexicon.members[one]]
        gloss = [
            self.lexicon.terms[term] for term in self.lexicon.gloss_words[synset] if not self.lexicon.stop[term]
        ]
        lemmas += [self.model.preparation.analyze(word)[0] for word in gloss]
        words = {self.ids[lemma] for lemma in lemmas if lemma in self.ids} - {word}
        vectors = [self.disambiguate(one, words - {one}) for one in words]
        return np.mean(vectors, axis=0) if vectors else np.zeros(self.model.dim)

    def prototype_vector(self, word, row):
        cosines = self.units @ self.units[row]
        nearest = []
        for other in np.argsort(-cosines):
            if self.model.owners[other] != word:
                nearest.append(self.model.vectors[other])
            if len(nearest) == self.count:
                break
        return np.mean(nearest, axis=0)

    def link(self, lemma, synsets):
        """For each prototype's number, the probability of each synset and lastly of the false sense."""
        word = self.ids[lemma.lower()]
        senses = [self.sense_vector(word, synset, synsets) for synset in synsets]
        links = {}
        for slot, row in enumerate(self.model.rows[word]):
            if row >= 0:
                logits = np.append(np.array(senses) @ self.prototype_vector(word, row), 0)
                weights = np.exp(logits - logits.max())
                links[slot + 1] = weights / weights.sum()
        return links
