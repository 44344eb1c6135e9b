"""The clustering methods. `registry` names them; `parts` holds what they share."""
