jvm_sources += files('control.c', 'natives.c')
custom_target('kiln-whitebox.jar', input: ['java/kiln/FinalIr.java', 'java/kiln/WhiteBox.java'],
  output: 'kiln-whitebox.jar', install: true, install_dir: 'share/java',
  command: [find_program('make-jar'), javac_home, meson.project_build_root(), '@OUTPUT@', '@INPUT@'])
