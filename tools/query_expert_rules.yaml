# yaml-language-server: $schema=../schemas/tool.json
tool_id: query_expert_rules
description:
  zh: 给出一些发现所符合的专家规则，以及相应的措施。
  en: Gives the expert rules that some findings meet, each with its measure. A finding has a metric and a value.
builtin: match_rules
folder: rules
