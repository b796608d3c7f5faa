"""A live run on a page and in the API: its routes, panels and commands. Other features hand it theirs."""
