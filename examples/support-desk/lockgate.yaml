# yaml-language-server: $schema=../../schemas/lockgate.json
name: Support desk
default_workflow: general_enquiry

inputs:
  order_id: {type: text, label: the number on the order confirmation}
