default_workflow: memo
