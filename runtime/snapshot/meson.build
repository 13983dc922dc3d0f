jvm_sources += files('contents.c', 'eligibility.c', 'file.c', 'initialized_classes.c', 'jdk_code.c', 'leftovers.c', 'make.c',
  'property_reads.c', 'reset.c', 'restore.c')

snapshot_training = custom_target('training.jar', output: 'training.jar',
  input: files('java/Training.java', 'java/Language.java', 'java/Library.java', 'java/Services.java',
    'java/HotWork.java'),
  command: [find_program('make-training'), javac_home, '@OUTPUT@', '@INPUT@'])
