"""What a capable user would write instead of cooc. Each module is a script and a function."""
