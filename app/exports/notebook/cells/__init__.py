"""Code that runs in a notebook and never on the server. It is pasted there without its imports from `app`."""
