/* Decides whether keeping an object virtual pays, by the frequencies of blocks. */
#include "jit/passes/objects/escape/escape.h"
#include "vm/events/events.h"

/* An object that is still allocated this often has gained nothing that would be worth more code. */
#define MAX_REMAINING_SHARE 0.9F
/* As many selects take about as long as to allocate a small array and to collect it. */
#define SELECTS_PER_ALLOCATION 24.0F

static Candidate *account_holder(Candidate *object)
{
    Candidate *holder = object;
    while (holder->account.shared_with)
        holder = holder->account.shared_with;
    if (holder != object)
        object->account.shared_with = holder;
    return holder;
}

Account *escape_account(Candidate *object)
{
    return &account_holder(object)->account;
}

void escape_share_account(Candidate *phi, Candidate *input)
{
    Account *to = escape_account(phi), *from = escape_account(input);
    if (to == from)
        return;
    to->allocated += from->allocated;
    to->materialized += from->materialized;
    to->selected += from->selected;
    to->allocation_count += from->allocation_count;
    to->place_count += from->place_count;
    from->shared_with = account_holder(phi);
}

static bool has_gained(const Account *account)
{
    return account->materialized <= MAX_REMAINING_SHARE * account->allocated;
}

/* Phis go first; the next sweep shows what their inputs cost alone. A single place is no more code than before, and a
 * reference that a field turns out to hold may cut off the paths on which the object escapes. */
static bool is_unprofitable(Candidate *object)
{
    const Account *account = escape_account(object);
    bool selects_too_much = account->selected > SELECTS_PER_ALLOCATION * (account->allocated - account->materialized) &&
                            account->selected > 0;
    if (account->has_phi)
        return object->name->op == IR_PHI && (!account->allocation_count || !has_gained(account) || selects_too_much);
    return selects_too_much || (!has_gained(account) && account->place_count > 1 && !account->reveals_reference);
}

void escape_give_up_unprofitable(Escape *e)
{
    VEC_EACH(object, e->candidates)
        if ((*object)->is_tracked && is_unprofitable(*object))
            escape_give_up(e, *object);
}

void escape_report(Escape *e, const Method *method)
{
    VEC_EACH(object, e->candidates) {
        const Account *account = escape_account(*object);
        if ((*object)->is_tracked && (*object)->name->op != IR_PHI && has_gained(account))
            EMIT(elimination, method, (*object)->layout->klass, account->place_count,
                 account->materialized > 0 ? account->materialized / account->allocated : 0);
    }
}
