"""Dependency trees over tagged words."""
