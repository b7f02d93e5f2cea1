% The effects that a change can have on an instance, from the mildest.

effect_rank(none, 0; updates, 1; stalls, 2; fails, 3; deletes, 4).
