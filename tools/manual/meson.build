make_man = [find_program('make-man'), meson.project_version()]
on_target_cpu = ['sh', '-c', 'exec @0@ "$@"'.format(emulator), 'sh']

foreach name, page : {
  'kiln': ['a research JVM that runs the OpenJDK 25 class library',
           '--flags', files('../../docs/flags.md'), '--text', files('kiln.txt')],
  'kiln-aot': ['fill and inspect the caches of kiln', '--', on_target_cpu, kiln_aot],
  'kiln-log': ['summarise, compare and convert the event logs of kiln', '--', on_target_cpu, kiln_log],
  'kiln-setup': ['fit kiln to a JDK and to this machine', '--', files('../../runtime/launcher/kiln-setup')],
  'kiln-warmup': ['measure how Java VMs warm up', '--', on_target_cpu, kiln_warmup],
}
  custom_target(name + '.1', output: name + '.1', capture: true, command: [make_man, name, page],
    install: true, install_dir: get_option('mandir') / 'man1')
  install_data('completion.bash', rename: name, install_dir: get_option('datadir') / 'bash-completion/completions')
endforeach

install_subdir('../../docs', install_dir: get_option('datadir') / 'doc/kiln')
install_data('../../README.md', '../../CHANGELOG.md', '../../CITATION.cff',
  install_dir: get_option('datadir') / 'doc/kiln')
