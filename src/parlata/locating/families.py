"""The families that the varieties of data/locating/places.tsv belong to."""

from typing import NamedTuple


class Family(NamedTuple):
    name: str
    iso: str | None  # its ISO 639-3 code


_VARIETIES = {
    ("Piedmontese", "pms"): "Piedmontese",
    ("Lombard", "lmo"): "Western Lombard, Brianzolo, Valtellinese, Milanese, Bergamasco, Bresciano, Eastern Lombard, "
    "Cremonese",
    ("Ligurian", "lij"): "Genoese, Ligurian, Spezzino",
    ("Emilian", "egl"): "Emilian, Bolognese, Ferrarese, Mantovano, Apuan",
    ("Romagnol", "rgn"): "Romagnol, Gallo-Piceno",
    ("Venetian", "vec"): "Venetian, Central Venetian, Veronese, Trevigiano, Bellunese, Bisiacco, Triestino, Trentino",
    ("Friulian", "fur"): "Friulian",
    ("Ladin", "lld"): "Ladin, Noneso",
    ("Franco-Provençal", "frp"): "Valdostan",
    ("Bavarian", "bar"): "South Tyrolean",
    ("Tuscan", None): "Florentine, Tuscan, Lucchese, Pisano, Livornese, Aretino, Senese",
    ("Central Italian", None): "Anconitano, Maceratese-Fermano, Perugino, Altotiberino, Southern Umbrian, Romanesco, "
    "Central Laziale, Viterbese, Sabino, Ciociaro",
    ("Neapolitan", "nap"): "Ascolano, Southern Laziale, Abruzzese, Molisano, Neapolitan, Irpino, Beneventano, "
    "Cilentano, Barese, Foggiano, Tarantino, Lucano, Cosentino, Northern Calabrian",
    ("Sicilian", "scn"): "Salentino, Central Calabrian, Southern Calabrian, Sicilian",
    ("Sardinian", "srd"): "Campidanese, Nuorese, Logudorese",
    ("Sassarese", "sdc"): "Sassarese",
    ("Gallurese", "sdn"): "Gallurese",
    ("Catalan", "cat"): "Algherese",
    ("Italiot Greek", None): "Griko, Calabrian Greek",
    ("Arbëresh", "aae"): "Arbëresh",
}
FAMILY_OF: dict[str | None, Family] = {
    variety: Family(*family) for family, varieties in _VARIETIES.items() for variety in varieties.split(", ")
}
