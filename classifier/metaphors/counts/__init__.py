"""Tables of the nouns that each verb and adjective goes with."""
