"""Reading and writing: lab files, tables, pictures and constraint files."""
