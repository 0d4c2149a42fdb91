/* Handles run out with an error. This is apart from the contract, as valgrind is slow at it. */

#include "check.h"

int main(void) {
    int32_t game, last;
    OK(gr_new("2048", &game));
    for (int32_t alive = 1; alive < GR_MAX_HANDLES; alive++) {
        OK(gr_clone(game, &last));
    }
    REFUSED(LIMIT, gr_clone(game, &out.a));
    REFUSED(LIMIT, gr_batch_new("2048", 1, 1, 0, 0, 0, &out.a));
    OK(gr_copy(game, last));
    OK(gr_free(last));
    OK(gr_clone(game, &last));
    return gr_free_all();
}
