# yaml-language-server: $schema=../schemas/model-spec.json
model_family_id: NEW_ID
# Words that people would use to ask for it.
route_terms: [NEW_ID]
fields:
  target_metric: {type: metric, from_question: true}
  feature_metrics: {type: metrics, from_question: true}
required_request_fields: [target_metric, feature_metrics]
# The gate closes below these counts.
minimum_shape: {row_count: 30}
methods:
  ols:
    minimum_shape: {residual_df: 5}
finding: The model explains {{ (100 * result.r_squared) | number(0) }}% of the variation.
