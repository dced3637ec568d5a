"""The cascade's dialect step: find the stretches of dialect, gloss their words, and tag the Italian.

1. `finding` passes on only the tokens that are near enough signs of dialect.
2. `surroundings` gives each the region whose word frequencies best fit its neighbours.
3. `options` lists its glosses. Its own region's count most, and others' by their likeness to it. Spellings that differ
   in accents, apostrophes or doubled letters are pooled, and a rare form is also sought by sound.
4. `chooser` weighs them with three convolutions of width 64: a is an article in Naples, un a negation in Palermo.
5. The engine tags the `translation`, and each token takes its gloss's `readings`.
"""
