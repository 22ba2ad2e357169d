"""Finding the terms and answers in a grid. `reading` is the way in."""
