jvm_sources += files('invoke_natives.c', 'member_name.c')
