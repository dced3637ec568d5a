"""Building the dialect model: its glossary, its sound correspondences and its chooser."""
