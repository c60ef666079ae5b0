"""Page and document templates, the math font, and the wording catalogs."""
