"""A class: a join code that points at the lecturer's present run, and the students who have joined it."""
