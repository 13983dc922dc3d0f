jvm_sources += files('allocation.c', 'call_tree.c', 'cpu_time.c', 'frame_names.c', 'gdb.c', 'named_code.c', 'perf.c', 'profiler.c',
                     'report.c', 'symbol_file.c', 'top_frame.c', 'wary_walk.c', 'arch' / cpu / 'c_frames.c',
                     'arch' / cpu / 'registers.c')
