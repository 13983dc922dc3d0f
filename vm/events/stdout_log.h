/* The sinks that print on stdout, in HotSpot's formats, so that tools which read HotSpot's logs read these too. */
#ifndef KILN_STDOUT_LOG_H
#define KILN_STDOUT_LOG_H

void stdout_log_subscribe(void); /* those that the Print flags ask for */
#endif
