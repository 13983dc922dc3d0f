jvm_sources += files('ahead_of_time.c')
