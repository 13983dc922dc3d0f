/* Verifies old class files with the JDK's libverify, which is opened when the first one is linked. */
#ifndef KILN_VERIFY_SUPPORT_H
#define KILN_VERIFY_SUPPORT_H

void verify_support_init(void); /* before any class is loaded */
#endif
