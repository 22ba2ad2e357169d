"""The default model: a ranker for each style of abbreviating, and a project's house style on top."""
