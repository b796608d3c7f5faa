"""What runs under Pyodide: in Node while a site is built, and then in the browser."""
