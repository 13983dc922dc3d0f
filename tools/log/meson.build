# A program that links the reader needs Jansson.
log_reader_sources = files('reader.c', '../../vm/base/arena.c', '../../vm/base/base.c', '../../vm/events/text.c')
log_reader_sources += sanitizer_setup

kiln_log = executable('kiln-log', log_reader_sources, 'diff.c', 'main.c', 'methods.c', 'schema.c', 'summary.c', 'trace.c',
  include_directories: root_include, dependencies: dependency('jansson'), install: true)
custom_target('kiln-log.linked', input: kiln_log, output: 'kiln-log.linked', capture: true, build_by_default: true,
  command: ['ln', '-sfr', '@INPUT@', meson.project_build_root() / 'kiln-log'])
