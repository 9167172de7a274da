# yaml-language-server: $schema=../schemas/tool.json
tool_id: search_policy
description:
  zh: 在政策文件里查找与关键词最相关的段落。
  en: Finds the passages of the policy documents that best match some key words. Only what it returns may be cited.
builtin: search_documents
folder: policies
