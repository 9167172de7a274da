# yaml-language-server: $schema=schemas/lockgate.json
name: My catalogue
default_workflow: hello

inputs:
  amount: {type: number, label: {zh: 申请的金额, en: the amount requested}}
