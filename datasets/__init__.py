"""The bundled tables, their catalog, the themes of exercises and the default course."""
