jvm_sources += files('access.c', 'arrays.c', 'boot_path.c', 'class_table.c', 'constraints.c', 'define.c',
  'describe.c', 'dispatch.c', 'dormant.c', 'dynamic.c', 'dynamic_accessors.c', 'dynamic_linkers.c', 'dynamic_members.c', 'dynamic_sites.c',
  'finals.c', 'hierarchy.c', 'initialize.c', 'interfaces.c', 'java_string.c',
  'keep.c', 'known.c', 'layout.c', 'loader.c', 'members.c', 'mirror.c', 'module.c', 'resolve.c', 'resolve_member.c',
  'row_index.c', 'stand_in.c', 'unload.c', 'unused_symbols.c', 'vtable.c', 'zone.c')
low_sources += files('dynamic_entries.c')
