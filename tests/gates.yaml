# yaml-language-server: $schema=../schemas/test.json
cases:
  - name: three counties are too few for a causal claim
    gate:
      family: causal_inference
      shape: {county_count: 3, period_count: 5, metric_count: 1}
      given: [target_metric]
    expect: {passed: false, missing: {county_count: {need: 8, have: 3}}}
  - name: an event study needs two periods before the policy
    gate:
      family: causal_inference
      method: event_study
      shape: {county_count: 30, period_count: 2, metric_count: 1, treated_count: 10, control_count: 20,
              pre_period_count: 1, post_period_count: 1}
      given: [target_metric, treatment_field, policy_time]
    expect: {missing: {pre_period_count: {need: 2, have: 1}}}
  - name: fixed effects pass at their minimum
    gate:
      family: regression
      method: fixed_effects
      shape: {county_count: 5, period_count: 2, metric_count: 2, residual_df: 5}
      given: [target_metric, feature_metrics]
    expect: {passed: true}
  - name: four counties are too few to cluster
    gate: {family: clustering, shape: {county_count: 4, period_count: 1, metric_count: 2}, given: [feature_metrics]}
    expect: {missing.county_count: {need: 5, have: 4}}
  - name: two counties can be scored with given weights
    gate:
      family: composite_evaluation
      method: weighted
      shape: {county_count: 2, period_count: 1, metric_count: 1, varying_metric_count: 1}
      given: [feature_metrics]
    expect: {passed: true}
