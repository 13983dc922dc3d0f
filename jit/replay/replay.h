/* Records at work: the disk cache of code and profiles, and -XX:RecordCompilation and -XX:ReplayCompilation
 * (docs/replay.md). */
#ifndef KILN_REPLAY_H
#define KILN_REPLAY_H
#include "vm/base/base.h"

struct Record;

/* Before main runs. The two texts, which may be NULL, say which program this is. Exits if a file cannot be used. */
void replay_start(const char *command, const char *class_path);
void replay_end(Thread *t); /* before the world stops for good */

/* For the policy, with jit_lock. While the second is true the method must not be queued: its code comes from a record.
 */
void replay_note_warm(void);
bool replay_holds_back(const Method *method, uint32_t entry_index);
bool replay_decides_tier_2(void);
/* A point that every run of the program reaches alike, at which a replay may compile. The caller holds no lock of the
 * VM's. It may reach a safepoint. */
void replay_checkpoint(Thread *t);
void replay_before_class(Thread *t); /* one more, since a new class may contradict the next record */
void replay_guard_failed(Thread *t); /* the same but not counted, as code that comes early fails more guards */

bool replay_keeps_records(void); /* for later runs */
/* `is_refinement` says that it replaced tier-4 code which was doing well. */
void replay_note_compiled(Thread *t, const Method *method, const struct Record *record, bool is_refinement);
void replay_note_stitched(Method *const *methods, uint32_t count); /* the first has inlined the others */
void replay_note_class(Thread *t, Class *added);
void replay_forget_unloaded(void); /* the world is stopped */
#endif
