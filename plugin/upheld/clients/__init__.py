"""The client notebook: Markdown records of clients and projects, and the sessions bound to them.

Nothing is imported here, because every turn reads `settings` whether or not there is a library.

    library.Library             the folder; its `catalog()` lists the records
    lookup.find, resolve        a name to records, and to exactly one
    binding.by_folder, by_name, by_card      what a session or a card is bound to
    turns.Conversation          one session, turn by turn, over the stored `sessions.Sessions`
    create.create, update.update             the two writes
    views.overview, record_view, doctor.examine      for pages and commands; they only read
    errors.NotebookError        what all of these raise
"""
