"""The base model: trained once, over many schemas, so that it answers on a KB that it has never seen."""
