"""Italy's towns, however their names are written: Naples, Palermo (PA), "Bari, Puglia"."""

import re
from functools import lru_cache

import numpy as np

from parlata.locating.gazetteer import Gazetteer
from parlata.locating.regions import canonical_region, name_key

_OTHER_NAMES = {
    "Bolzano": "Bozen",
    "Firenze": "Florence, Florenz",
    "Genova": "Genoa, Genua, Gênes",
    "Livorno": "Leghorn",
    "Mantova": "Mantua",
    "Merano": "Meran",
    "Milano": "Milan, Mailand",
    "Napoli": "Naples, Neapel",
    "Padova": "Padua",
    "Reggio di Calabria": "Reggio Calabria",
    "Reggio nell'Emilia": "Reggio Emilia",
    "Roma": "Rome, Rom",
    "Siracusa": "Syracuse",
    "Torino": "Turin",
    "Venezia": "Venice, Venise, Venedig",
}
_ITALIAN_KEYS = {
    name_key(other): name_key(name) for name, others in _OTHER_NAMES.items() for other in others.split(", ")
}
# The plate codes of each region's provinces.
_PROVINCES = {
    "Abruzzo": "AQ CH PE TE",
    "Basilicata": "MT PZ",
    "Calabria": "CS CZ KR RC VV",
    "Campania": "AV BN CE NA SA",
    "Emilia Romagna": "BO FC FE MO PC PR RA RE RN",
    "Friuli-Venezia Giulia": "GO PN TS UD",
    "Lazio": "FR LT RI RM VT",
    "Liguria": "GE IM SP SV",
    "Lombardia": "BG BS CO CR LC LO MB MI MN PV SO VA",
    "Marche": "AN AP FM MC PU",
    "Molise": "CB IS",
    "Piemonte": "AL AT BI CN NO TO VB VC",
    "Puglia": "BA BR BT FG LE TA",
    "Sardegna": "CA CI NU OG OR OT SS SU VS",
    "Sicilia": "AG CL CT EN ME PA RG SR TP",
    "Toscana": "AR FI GR LI LU MS PI PO PT SI",
    "Trentino-Alto Adige": "BZ TN",
    "Umbria": "PG TR",
    "Valle d'Aosta": "AO",
    "Veneto": "BL PD RO TV VE VI VR",
}
_REGION_OF_PROVINCE = {code: region for region, codes in _PROVINCES.items() for code in codes.split()}
_QUALIFIER = re.compile(r"[(),]| - | (?=[A-Z]{2}\Z)(?<=[a-zà-ù] )")


def find_town(gazetteer: Gazetteer, name: str, region: str | None) -> int | None:
    """The town of that name in the region, or the largest in any. A province or region may follow the name."""
    towns = _towns(gazetteer)
    if (whole := towns.get((_key(name), region))) is not None:
        return whole
    town, *qualifiers = _QUALIFIER.split(name)
    for qualifier in filter(None, map(str.strip, qualifiers)):
        if name_key(qualifier) in ("italia", "italy", "it"):
            continue
        capital = towns.get((_key(qualifier), None))
        named = _REGION_OF_PROVINCE.get(qualifier.upper()) or canonical_region(qualifier)
        named = named or (None if capital is None else gazetteer.places[gazetteer.town_places[capital]].region)
        if named is None:  # as in "Rome, Georgia"
            return None
        region = region or named
    return towns.get((_key(town), region))


def _key(name: str) -> str:
    key = name_key(name.partition("/")[0])
    return _ITALIAN_KEYS.get(key, key)


@lru_cache(maxsize=2)
def _towns(gazetteer: Gazetteer) -> dict[tuple[str, str | None], int]:
    named: dict[tuple[str, str | None], int] = {}
    for town in np.argsort(gazetteer.town_weights, kind="stable").tolist():
        key = _key(gazetteer.town_names[town])
        named[key, None] = named[key, gazetteer.places[gazetteer.town_places[town]].region] = town
    return named
