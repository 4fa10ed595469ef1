"""Reading and writing text: numbers, histories, tables and whole files."""
