"""Small admission policies, which by default keep a ConfigMap's `a` from being `live`."""

from rgd_files import manifest

GROUP = "admissionregistration.k8s.io/v1"
NOT_LIVE = "object.data.a != 'live'"


def matched(resource="configmaps", group="", operations=("CREATE", "UPDATE"), **more):
    rule = {"apiGroups": [group], "apiVersions": ["*"], "operations": [*operations]}
    return {"resourceRules": [rule | {"resources": [resource]} | more]}


def policy(expression=NOT_LIVE, name="guard", binding=None, message=None, **spec):
    validation = {"expression": expression, **(message or {"message": "not so"})}
    spec = {"matchConstraints": matched(), "validations": [validation], **spec}
    bound = {"policyName": name, "validationActions": ["Deny"], **(binding or {})}
    return [
        manifest("ValidatingAdmissionPolicy", name, GROUP, spec=spec),
        manifest("ValidatingAdmissionPolicyBinding", name, GROUP, spec=bound),
    ]
