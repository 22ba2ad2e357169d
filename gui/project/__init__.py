"""What the pages of an open project share."""
