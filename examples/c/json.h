/* Just enough JSON for the requests of the protocol, whose strings hold no escapes. Any JSON library would do. */
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Json {
    const char *key, *text; /* Both point into the line that was parsed. */
    double number;
    int count;
    struct Json *items;
} Json;

static const char *parse_string(char **at) {
    char *start = *at + 1, *end = strchr(start, '"');
    *end = '\0';
    *at = end + 1;
    return start;
}

static Json parse(char **at) {
    Json value = {0};
    if (**at == '"') {
        value.text = parse_string(at);
    } else if (**at == '[' || **at == '{') {
        int is_object = *(*at)++ == '{', room = 0;
        while (*at += strspn(*at, ", "), **at != ']' && **at != '}') {
            if (value.count == room) value.items = realloc(value.items, (room = 2 * room + 4) * sizeof(Json));
            const char *key = is_object ? parse_string(at) : NULL;
            *at += strspn(*at, ": ");
            value.items[value.count] = parse(at);
            value.items[value.count++].key = key;
        }
        ++*at;
    } else {
        value.number = strtod(*at, at);
        while (isalpha((unsigned char)**at)) ++*at; /* true, false and null */
    }
    return value;
}

static void release(Json value) {
    for (int i = 0; i < value.count; i++) release(value.items[i]);
    free(value.items);
}

static Json member(Json object, const char *key) {
    for (int i = 0; i < object.count; i++)
        if (!strcmp(object.items[i].key, key)) return object.items[i];
    return (Json){0};
}

/* The next line of input, or NULL at its end. */
static char *read_line(void) {
    static char *line;
    static size_t room;
    for (size_t length = 0;;) {
        if (length + 2 > room) line = realloc(line, room = 2 * room + 4096);
        if (!fgets(line + length, (int)(room - length), stdin)) return NULL;
        length += strlen(line + length);
        if (line[length - 1] == '\n') return line;
    }
}

/* Seventeen digits name a double exactly. JSON has no other way than a string to write what is not finite. */
static void print_number(double number) {
    if (isfinite(number)) printf("%.17g", number);
    else printf("\"%s\"", isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity");
}
