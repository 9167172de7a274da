tool_id: pay
description: Pays an invoice.
repeatable: false
http:
  url: ${BOOKS_URL}/payments
  method: POST
  headers:
    Authorization: "Bearer ${BOOKS_TOKEN}"
    # The key is the invoice's, and not the run's. So of two copies that are approved at once, the books pay one.
    Idempotency-Key: "{invoice}"
