"""The Python API: a class of verbs per subject, joined in `database.MeshDB`. Stages are imported when first used."""
