"""The runner of all local models: CTranslate2, with int8 weights and no torch."""
