"""Research exports: who may ask for one, who is in it, and its making."""
