"""What comes ready to open: samples, small examples, and lessons."""
