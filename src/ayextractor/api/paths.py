from ayextractor.library.lookup import existing_run as existing_run
