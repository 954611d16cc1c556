"""The main window: its frame, menus and bars, and its files."""
