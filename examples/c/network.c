/* A dense network in C that speaks shallowcheck's protocol.
 *
 *     cc -O2 -o network network.c -lm
 *     shallowcheck conform --command ./network
 */
#include "json.h"

enum { MOST_LAYERS = 5, MOST_UNITS = 300 };

static const char *HELLO =
    "{\"protocol\":1,\"functions\":[\"activation\",\"activation_derivative\",\"forward\",\"loss_gradient\"],"
    "\"declarations\":{\"activations\":[\"relu\",\"tanh\",\"softplus\"]}}";

static double value(const char *name, double z) {
    if (!strcmp(name, "relu")) return fmax(z, 0);
    if (!strcmp(name, "tanh")) return tanh(z);
    return fmax(z, 0) + log1p(exp(-fabs(z)));
}

static double slope(const char *name, double z) {
    if (!strcmp(name, "relu")) return z > 0;
    if (!strcmp(name, "tanh")) return 1 - tanh(z) * tanh(z);
    return 1 / (1 + exp(-z));
}

static Json weights, biases;
static const char *activation;
static double signals[MOST_LAYERS + 1][MOST_UNITS], sums[MOST_LAYERS][MOST_UNITS];
static double weight_gradients[MOST_LAYERS][MOST_UNITS][MOST_UNITS], bias_gradients[MOST_LAYERS][MOST_UNITS];

static int rows(int s) { return weights.items[s].count; }
static int columns(int s) { return weights.items[s].items[0].count; }
static double weight(int s, int i, int j) { return weights.items[s].items[i].items[j].number; }

static void forward(Json sample) {
    for (int j = 0; j < sample.count; j++) signals[0][j] = sample.items[j].number;
    for (int s = 0; s < weights.count; s++)
        for (int i = 0; i < rows(s); i++) {
            double z = biases.items[s].items[i].number;
            for (int j = 0; j < columns(s); j++) z += weight(s, i, j) * signals[s][j];
            sums[s][i] = z;
            signals[s + 1][i] = s + 1 < weights.count ? value(activation, z) : z;
        }
}

/* Adds one sample's share to the gradients, and returns its share of the loss. */
static double backward(Json target) {
    double delta[MOST_UNITS], back[MOST_UNITS], loss = 0;
    for (int i = 0; i < target.count; i++) {
        delta[i] = signals[weights.count][i] - target.items[i].number;
        loss += delta[i] * delta[i] / 2;
    }
    for (int s = weights.count - 1; s >= 0; s--) {
        memset(back, 0, sizeof back);
        for (int i = 0; i < rows(s); i++) {
            bias_gradients[s][i] += delta[i];
            for (int j = 0; j < columns(s); j++) {
                weight_gradients[s][i][j] += delta[i] * signals[s][j];
                back[j] += delta[i] * weight(s, i, j);
            }
        }
        for (int j = 0; s > 0 && j < columns(s); j++) delta[j] = back[j] * slope(activation, sums[s - 1][j]);
    }
    return loss;
}

/* Prints a JSON list, with ITEM printing the entry at INDEX. */
#define LIST(INDEX, COUNT, ITEM)                           \
    do {                                                   \
        for (int INDEX = 0; INDEX < (COUNT); INDEX++) {    \
            putchar(INDEX ? ',' : '[');                    \
            ITEM;                                          \
        }                                                  \
        putchar(']');                                      \
    } while (0)

static void print_outputs(Json sample) {
    forward(sample);
    LIST(i, rows(weights.count - 1), print_number(signals[weights.count][i]));
}

static void print_loss_gradient(Json x, Json y) {
    double loss = 0;
    memset(bias_gradients, 0, sizeof bias_gradients);
    for (int s = 0; s < weights.count; s++) memset(weight_gradients[s], 0, rows(s) * sizeof weight_gradients[s][0]);
    for (int n = 0; n < x.count; n++) {
        forward(x.items[n]);
        loss += backward(y.items[n]);
    }
    putchar('[');
    print_number(loss);
    putchar(',');
    LIST(s, weights.count, LIST(i, rows(s), LIST(j, columns(s), print_number(weight_gradients[s][i][j]))));
    putchar(',');
    LIST(s, weights.count, LIST(i, rows(s), print_number(bias_gradients[s][i])));
    putchar(']');
}

static void print_result(const char *function, Json arguments) {
    const char *name = member(arguments, "name").text;
    Json z = member(arguments, "z"), x = member(arguments, "x");
    weights = member(arguments, "weights");
    biases = member(arguments, "biases");
    activation = member(arguments, "activation").text;
    if (!strcmp(function, "hello")) fputs(HELLO, stdout);
    else if (!strcmp(function, "activation")) LIST(i, z.count, print_number(value(name, z.items[i].number)));
    else if (!strcmp(function, "activation_derivative")) LIST(i, z.count, print_number(slope(name, z.items[i].number)));
    else if (!strcmp(function, "forward")) LIST(n, x.count, print_outputs(x.items[n]));
    else print_loss_gradient(x, member(arguments, "y"));
}

int main(void) {
    for (char *line; (line = read_line());) {
        Json request = parse(&line);
        printf("{\"id\":%.0f,\"result\":", member(request, "id").number);
        print_result(member(request, "function").text, member(request, "arguments"));
        puts("}");
        fflush(stdout);
        release(request);
    }
    return 0;
}
