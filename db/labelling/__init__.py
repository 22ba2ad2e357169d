"""What an annotator does to terms, and which term comes next."""
