/* What a POLL does when the poll word is exactly LONE_POLL_BIT. It is the instruction's `offset`. */
#ifndef KILN_POLL_SHORTCUT_H
#define KILN_POLL_SHORTCUT_H

enum { LONE_POLL_BIT = 1 };

typedef enum {
    SHORTCUT_NONE,   /* takes the exit, as for any other value */
    SHORTCUT_RETURN, /* returns from the function, with any result */
    SHORTCUT_GO_ON,
} PollShortcut;
#endif
