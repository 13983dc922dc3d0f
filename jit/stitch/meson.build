jvm_sources += files('assembler.c', 'calls.c', 'edges.c', 'inline.c', 'registers.c', 'shortcuts.c', 'stitch.c',
  'trace.c')

# Stencils are compiled like handlers, but with absolute addresses, without padding, and each as one piece.
stencil_arguments = handler_arguments + [
  '-std=gnu2x', '-D_GNU_SOURCE', '-Wall', '-Wextra', '-Werror', '-I', meson.project_source_root(),
  '-fno-strict-aliasing', '-fno-omit-frame-pointer', '-ffp-contract=off', '-fno-pic', '-fno-pie', '-ffunction-sections',
  '-fno-asynchronous-unwind-tables', '-fno-unwind-tables', '-fno-jump-tables', '-fno-reorder-blocks-and-partition',
]
low_sources += custom_target('stencil_tables.c', input: 'stencils/stencils.c', output: 'stencil_tables.c',
  depfile: 'stencil_tables.d',
  command: [find_program('make_stencils.py'), '@INPUT@', '@OUTPUT@', '@DEPFILE@', cc.cmd_array(), stencil_arguments])
