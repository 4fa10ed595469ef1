/* Cover's optimal predictor against the constant experts, speaking the protocol of minimax verify.
 *
 * It predicts the chance that 1 ends up the majority if the rounds after this one are fair coin
 * tosses, with a tie counting half. The optional argument is the number of digits to print.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static double chance_of_majority(int lead, int tosses) {
    double chance = 0, weight = ldexp(1, -tosses);
    for (int ones = 0; ones <= tosses; ones++) {
        int final_lead = lead + 2 * ones - tosses;
        chance += final_lead > 0 ? weight : final_lead == 0 ? weight / 2 : 0;
        weight = weight * (tosses - ones) / (ones + 1);
    }
    return chance < 1 ? chance : 1;
}

int main(int argc, char **argv) {
    const char *horizon = getenv("MINIMAX_N");
    if (!horizon) {
        fputs("MINIMAX_N is not set\n", stderr);
        return 2;
    }
    int n = atoi(horizon), digits = argc > 1 ? atoi(argv[1]) : 17, lead = 0, rounds = 0;
    for (int c; (c = getchar()) != EOF;) {
        if (c == '0' || c == '1') {
            lead += c == '1' ? 1 : -1;
            rounds++;
        } else if (c == '\n') {
            printf("%.*g\n", digits, chance_of_majority(lead, n - rounds - 1));
            lead = rounds = 0;
        }
    }
    return 0;
}
