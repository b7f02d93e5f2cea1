%! host-access (error): a pod can use its node's network, processes or files.
%! why: each of these is a way out of the pod's isolation.
%! message shares(Key): this pod can have `{Key}`
%! message mounts: this pod mounts a path of its node

forbid(shares(Key), Flag, equal(true)) :-
    pod_spec(_, Spec), Key = ("hostNetwork"; "hostPID"; "hostIPC"), value_at(Spec, Key, Flag).

finding(mounts, Volume) :-
    pod_spec(_, Spec), value_at(Spec, "volumes[*]", Volume), set(Volume, "hostPath").
