"""A module for each `engine` of a recipe, with two functions of the recipe and a Search.

`rank` gives the Ranking. `versions` gives all that it depends on besides data and recipe, or raises UnavailableError;
an engine without it is not cached.
"""
