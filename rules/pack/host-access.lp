%! host-access (error): a pod can use its node's network, processes or files.
%! why: each of these is a way out of the pod's isolation.
%! message shares(Key): this pod can have `{Key}`
%! message mounts: this pod mounts a path of its node

host_flag("hostNetwork"; "hostPID"; "hostIPC").
flag(Key, Flag) :- pod_spec(_, Spec), host_flag(Key), value_at(Spec, Key, Flag).
finding(shares(Key), Flag)   :- flag(Key, Flag), may_equal(Flag, true).
undecided(shares(Key), Flag) :- flag(Key, Flag), open_ended(Flag).

volume(Volume) :- pod_spec(_, Spec), value_at(Spec, "volumes[*]", Volume).
finding(mounts, Volume)   :- volume(Volume), set(Volume, "hostPath").
undecided(mounts, Volume) :- volume(Volume), undetermined(Volume, "hostPath").
