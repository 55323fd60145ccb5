"""Run a student's code in a process that holds no answers and can reach nothing.

`runner` is the grader's side. `worker`, `shell`, `nothing` and `confine` are the other side.
"""
