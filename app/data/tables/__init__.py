"""Users' tables, in four stages: bytes → a `Source` of rows → a `Grid` of columns → their `Roles` → a `Reading`.

A preview runs the stages itself, so that it can show all that was understood before a refusal.
"""
