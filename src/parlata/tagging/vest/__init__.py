"""The `vest` engine, after Delmonte (2007).

The paper divides a word's frequency by the trigram's and takes the least cost, and its cascade ends at the very first
answer. Unless trained with --paper, the engine departs from that:

- Frequencies are smoothed by a word's endings, shape and readings, and by the dictionary's shares. Trigrams are
  smoothed too, and their states tell apart the 300 commonest words and capitalised ones.
- The dictionaries answer together, since porta is in two. A word also keeps its conversions, the tags that it was seen
  with and, if capitalised, its reading as a name. This makes most of the difference in accuracy.
- Colons and semicolons end sentences if they mostly do in the largest training treebank.
"""
