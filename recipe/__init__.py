"""How the ready model is made: see docs/model.md."""
