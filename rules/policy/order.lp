% The order of resources. It grows with the square of a chain's length.
#program policy.

comes_after(Resource, Other) :- depends_on(Resource, Other).
comes_after(Resource, Other) :- comes_after(Resource, Between), depends_on(Between, Other).
