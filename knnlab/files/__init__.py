"""Reading and writing: lab files, tables and constraint files."""
