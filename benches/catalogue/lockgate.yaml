default_workflow: loop
