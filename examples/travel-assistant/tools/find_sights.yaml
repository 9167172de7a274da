tool_id: find_sights
description: Finds sights by city, and by the words indoors or outdoors.
builtin: search_documents
folder: sights
