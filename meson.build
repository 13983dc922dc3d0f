project('kiln', 'c', version: '0.1.0', meson_version: '>= 0.61',
  default_options: ['c_std=gnu2x', 'buildtype=debugoptimized', 'warning_level=2', 'werror=true'])

cc = meson.get_compiler('c')
cpu = host_machine.cpu_family()
jdk_home = get_option('jdk_home')

# Java memory is read through many types, and stack walks follow frame pointers.
add_project_arguments('-D_GNU_SOURCE', '-fno-strict-aliasing', '-fno-omit-frame-pointer', '-ffp-contract=off',
  language: 'c')
root_include = include_directories('.')
jdk_headers = declare_dependency(compile_args: ['-isystem', jdk_home / 'include', '-isystem', jdk_home / 'include/linux'])

# Each subsystem's meson.build adds to these.
jvm_sources = []
jvm_dependencies = [jdk_headers, dependency('threads'), cc.find_library('m'), cc.find_library('dl')]
low_sources = []

foreach subsystem : [
  'vm/base', 'vm/flags', 'vm/events', 'vm/classfile', 'vm/link', 'vm/verify', 'vm/code', 'vm/heap', 'vm/thread',
  'vm/exception', 'vm/interp',
  'jit/ir', 'jit/build', 'jit/passes', 'jit/lower', 'jit/backend', 'jit/cache', 'jit/deopt', 'jit/policy',
  'runtime/jni', 'runtime/boot', 'runtime/lang', 'runtime/threads', 'runtime/unsafe', 'runtime/references',
  'runtime/reflect', 'runtime/invoke', 'runtime/modules',
]
  subdir(subsystem)
endforeach
