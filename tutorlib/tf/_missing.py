"""Say why a name is missing: it is old, it is misspelt, or tutorlib lacks it."""


def missing_name(module: str, name: str) -> AttributeError:
    known_as = module.replace("tutorlib.tf", "tensorflow", 1)
    return AttributeError(f"module '{known_as}' has no attribute '{name}'")
