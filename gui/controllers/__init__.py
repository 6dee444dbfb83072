"""Commands that change the store, with the dialogs and tasks that they need."""
