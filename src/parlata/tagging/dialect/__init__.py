"""The cascade's dialect step: find the stretches of dialect, gloss their words, and tag the Italian."""
