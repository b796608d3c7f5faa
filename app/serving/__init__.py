"""What stands between a socket and the routes: the path prefix, headers, admission and the background processes."""
