# What a build with AddressSanitizer adds (docs/sanitizers.md). Every program links sanitizer_setup, and a home gets
# sanitizer_files.
sanitizer_setup = []
sanitizer_files = []
if get_option('b_sanitize').contains('address') and cc.get_id() == 'gcc'
  add_project_arguments(
    '-fsanitize=float-cast-overflow', # not part of `undefined`
    '--param=asan-use-after-return=0', # it would move locals off the stack, where the collector looks for references
    language: 'c')
  low_arguments += '-fno-sanitize=all' # handlers must end in tail calls, and link to nothing
  sanitizer_setup = files('setup.c')
  sanitizer_files = [shared_library('kiln-sanitize', sanitizer_setup, include_directories: root_include),
                     files('sanitize-launchers')]
endif
