"""Background work.

django-q2 delivers a task at least once and in any order, so it is only a trigger. The job table
holds state and attempts, and an advisory lock lets one job at a time work on a space.
"""
