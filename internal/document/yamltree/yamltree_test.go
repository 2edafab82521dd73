package yamltree

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func errorOf(text string, limits Limits) error {
	for _, err := range Documents(text, limits) {
		if err != nil {
			return err
		}
	}
	return nil
}

func nested(levels int, inner string) string {
	return strings.Repeat("[", levels) + inner + strings.Repeat("]", levels)
}

func TestEachLimitHoldsExactly(t *testing.T) {
	limits := Limits{MiB: 1, Entries: 1000, AliasedValues: 100, AliasedMiB: 1}
	repeat := strings.Repeat
	for _, c := range []struct {
		cause string
		limit int
		text  func(n int) string
	}{
		{"larger than the limit of 1 MiB", 1 << 20, func(n int) string { return repeat("x", n) }},
		{"1000 entries", 1000, func(n int) string { return repeat("- a-b:c\n", n) }},
		{"1000 entries", 1000, func(n int) string { return repeat("-\u2028", n) }},
		{"1000 entries", 1000, func(n int) string { return "{" + repeat("a,", n-1) + "}" }},
		{"100 values", 20, func(n int) string { return "- &a {b: c, d: e}\n" + repeat("- *a\n", n) }},
		{"100 values", 20, func(n int) string { return "- &a {b: c, d: e}\n" + repeat("- {<<: *a}\n", n) }},
		{"100 values", 20, func(n int) string { return "&a {b: c, d: e}\n" + repeat("--- *a\n", n) }},
		{"100 values", 19, func(n int) string { return "[&a [x], &b [*a, *a], " + repeat("*b,", n) + "]" }},
		{"more than the limit of 1 MiB", 4, func(n int) string {
			return "- &a " + repeat("x", 1<<18) + repeat("\n- *a", n)
		}},
		{"200 levels", 200, func(n int) string { return nested(n, "x") }},
		{"200 levels", 149, func(n int) string { return "[&a " + nested(50, "x") + ", " + nested(n, "*a") + "]" }},
		{"256 bytes", 251, func(n int) string { return "%TAG !a! " + repeat("x", n) + "\n--- !a!b c" }},
	} {
		if err := errorOf(c.text(c.limit), limits); err != nil {
			t.Errorf("at the limit of %s: %v", c.cause, err)
		}
		err, isPastLimit := errors.AsType[LimitError](errorOf(c.text(c.limit+1), limits))
		if !isPastLimit || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("past the limit of %s: %v", c.cause, err)
		}
	}
}

func TestAnAliasInsideItsAnchorIsRefused(t *testing.T) {
	for _, text := range []string{"&a [*a]", "&a {<<: *a}", "&a {*a : b}", "[&a x, &a [&b [*a], *b]]"} {
		if err := errorOf(text, FileLimits); !strings.Contains(fmt.Sprint(err), "line 1: a YAML alias is inside") {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestMappingsAreReadAsTheLibraryReadsThem(t *testing.T) {
	const anchors = "one: &one {a: 1, b: 1}\ntwo: &two {<<: *one, b: 2, c: 2}\ntext: &text x\nread: "
	for _, text := range []string{
		"", "~", "*two", "{a: 1.10, b: true, c: ~, d: 'null', e: !!binary eA==, f: *text, *text : g}",
		"{<<: *one, a: 0}", "{a: ~, <<: *one}", "{<<: [*one, *two]}", "{<<: [*two, *one]}", "{<<: {a: 3}}", "{'<<': a}",
		"[a]", "a", "{a: [b]}", "{[a]: b}", "{a: 1, a: 2}", "{<<: *text}", "{<<: ~}", "{<<: *one, <<: *two}",
		"{a: 0, <<: {a: 1, a: 2}}", "{a: !!binary '*'}",
	} {
		var want struct{ Read map[string]string }
		wantErr := yaml.Unmarshal([]byte(anchors+text), &want)
		var got map[string]string
		err := ReadFirst(anchors+text, FileLimits, Fields{"read": TextMap(&got)}.Read)
		if (err == nil) != (wantErr == nil) || err == nil && !maps.Equal(got, want.Read) {
			t.Errorf("%s: got %v, %v; want %v, %v", text, got, err, want.Read, wantErr)
		}
	}
}

// The library's decoder words an error for each pair of repeats.
func TestARepeatedKeyIsOneError(t *testing.T) {
	err := ReadFirst(strings.Repeat("password: a\n", 30_000), FileLimits, Fields{}.Read)
	if fmt.Sprint(err) != "line 2: expected a key that is a single value, and is not repeated" {
		t.Error(err)
	}
}
