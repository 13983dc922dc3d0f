/* Thread.onSpinWait, in spin.c. */
#ifndef KILN_JAVA_SPIN_H
#define KILN_JAVA_SPIN_H

void spin_for_java(void);
#endif
