%! container-limits (warning): a container has no limit on some resource.
%! why: one container without limits can starve all the others on its node.
%! parameter resources: the resources that need a limit
%! default: ["memory"]
%! message no_limit(Resource): this container has no `{Resource}` limit
%! help: set `resources.limits.{Resource}`

% Kubernetes allows no resources on an ephemeral container.
forbid(no_limit(Resource), Container, missing(("resources.limits", Resource))) :-
    container_in(_, ("containers"; "initContainers"), Container), parameter("resources", Resource).
