shared_with_worker = files('protocol.c', 'scratch.c')
jvm_sources += shared_with_worker + files('client.c', 'object_file.c')
jvm_dependencies += dependency('libelf')

worker_sources += shared_with_worker + files(
  'worker/arithmetic.c', 'worker/child.c', 'worker/compile.c', 'worker/control.c', 'worker/exits.c', 'worker/main.c',
  'worker/memory.c', 'worker/options.c', 'worker/rewrite.c', 'worker/types.c', 'worker/variables.c',
  'arch' / cpu / 'target.c', '../../vm/base/arena.c', '../../vm/base/base.c')
worker_dependencies += cc.find_library('gccjit', has_headers: 'libgccjit.h')
if meson.is_cross_build()
  worker_dependencies += declare_dependency(sources: files('../../tools/aarch64/emulated_worker.c'),
    link_args: '-Wl,--wrap=message_receive,--wrap=message_send')
endif
