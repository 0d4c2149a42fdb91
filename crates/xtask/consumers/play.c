/* A new project's first game. */

#include <stdio.h>
#include <stdlib.h>

#include <gridrules.h>

#define REQUIRE(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "failed: %s\n", #condition), exit(EXIT_FAILURE)))

static double value(int32_t game, const char *name) {
    double number;
    REQUIRE(gr_value(game, name, &number) == GR_OK);
    return number;
}

static void step(int32_t game, int32_t action) {
    double reward;
    int32_t legal;
    REQUIRE(gr_step(game, action, &reward, &legal) == GR_OK && legal);
}

int main(void) {
    int32_t game, bot, action;

    /* The first two moves of a worked game in vectors/. */
    REQUIRE(gr_new("samegame(seed=7)", &game) == GR_OK);
    step(game, 1);
    step(game, 72);
    REQUIRE(value(game, "score") == 394);

    REQUIRE(gr_bot_new("beam(nodes=1000)", NULL, &bot) == GR_OK);
    while (!value(game, "is_over")) {
        REQUIRE(gr_hint(bot, game, &action) == GR_OK);
        step(game, action);
    }
    REQUIRE(value(game, "score") > 394);
    printf("%.0f points\n", value(game, "score"));
    return gr_free_all();
}
