follows("0.9.3", "0.9.2").

adds("0.9.3", library(runtime)).
adds("0.9.3", schema_in_status).
adds("0.9.3", gated("InstanceConditionMetrics", condition_metrics)).

drops("0.9.3", ordinary_conditions).
