/* The subcommands. Each takes the words after its name, and returns the exit status. */
#ifndef KILN_WARMUP_COMMANDS_H
#define KILN_WARMUP_COMMANDS_H

int run_command(char **words);
int rebench_command(char **words);
int job_command(char **words);
int report_command(char **words);
int import_command(char **words);
#endif
