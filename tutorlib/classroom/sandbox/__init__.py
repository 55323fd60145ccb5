"""Run a student's code in a process that holds no answers and can reach nothing.

`runner`, `scratch` and `process` are the grader's side. `worker`, `shell`, `checks`, `lacks` and
`confine` are the other side.
"""
