"""The one way to a language model: `calling.call_model`, then `grounding` for what it wrote."""
