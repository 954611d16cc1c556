"""Python exercises: `export` writes them, `check_code` follows a pupil's file, `marks` a class."""
